#include "lib/cli/fasttext/example_flags.h"

#include "formats/fields.h"
#include "formats/text.h"
#include "lib/cli/record_flags.h"
#include "lib/io/encoding.h"

namespace latent::cli {

void DeclareCleaningFlags(Command& command, fasttext::Cleaning& cleaning) {
  command.Switch("--lowercase", cleaning.lowercase, "Take the text in lower case");
  command.Switch("--normalize", cleaning.normalize,
                 "Take it in lower case, without digits or punctuation");
  command.Switch("--unicode-breaks", cleaning.unicode_breaks,
                 "Strip the text and split its lines as Python does");
}

Flag& DeclareExamplePaths(Command& command, const std::string& name,
                          fasttext::ExampleInputs& inputs, const std::string& help) {
  const auto assign = [&command, &inputs](const std::string& path) {
    command.ClaimInput(inputs.records.paths.emplace_back(CheckedPath(path)));
  };
  Flag& flag = command.Custom(name, "FILE", assign, help);
  flag.arity = flag.is_positional() ? Flag::Arity::kMany : Flag::Arity::kRepeated;
  return flag;
}

void DeclareExampleFlags(Command& command, fasttext::ExampleInputs& inputs,
                         std::string& label_prefix) {
  command.Text("--label,--label-prefix", "TEXT", label_prefix, "What labels start with")
      .ShowDefault("a given model's, or __label__");
  command
      .Text("--label-field", "NAME", inputs.label_field,
            "The key or column of each record's labels")
      .Needs("--field");
  DeclareRecordFlags(command, inputs.records);
}

void DeclareFurtherExampleFlags(Command& command, fasttext::ExampleInputs& inputs) {
  const auto assign = [&command, &inputs](const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == text.npos || formats::Stripped(text.substr(0, equals)).empty())
      throw UsageError("expected LABEL=FILE, not " + formats::Quote(text));
    inputs.classes.push_back({text.substr(0, equals), CheckedPath(text.substr(equals + 1))});
    command.ClaimInput(inputs.classes.back().path);
  };
  command.Custom("--class", "LABEL=FILE", assign, "Documents that all have this label; repeat it")
      .arity = Flag::Arity::kRepeated;
  DeclareCleaningFlags(command, inputs.cleaning);
}

void RequireExamples(const fasttext::ExampleInputs& inputs, const std::string& name) {
  if (inputs.records.paths.empty() && inputs.classes.empty())
    throw UsageError(name + " or --class is required");
}

void ReadAsFastText(data::RecordInputs& inputs) {
  if (inputs.encoding.empty()) inputs.encoding = io::kBytes;
  inputs.plain = inputs.fields.empty();
}

}  // namespace latent::cli
