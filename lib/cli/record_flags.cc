#include "lib/cli/record_flags.h"

#include <fmt/format.h>

#include "formats/text.h"
#include "lib/io/encoding.h"

namespace latent::cli {

Flag& DeclareField(Command& command, data::RecordInputs& inputs) {
  const auto assign = [&inputs](const std::string& name) {
    if (name.empty()) throw UsageError("the value is empty");
    inputs.fields.push_back(name);
  };
  Flag& flag = command.Custom("--field", "NAME", assign,
                              "Read JSON Lines, CSV or TSV, with the text in this key or column; "
                              "repeat it to join several");
  flag.arity = Flag::Arity::kRepeated;
  return flag;
}

Flag& DeclareIdField(Command& command, data::RecordInputs& inputs) {
  return command
      .Text("--id-field", "NAME", inputs.id_field, "The key or column of each record's id")
      .Needs("--field");
}

Flag& DeclareEncoding(Command& command, std::string& encoding) {
  const auto assign = [&encoding](const std::string& name) {
    if (name.empty() || !io::IsKnownEncoding(name)) {
      throw UsageError(fmt::format("{} is unknown; iconv -l lists them", formats::Quote(name)));
    }
    encoding = name;
  };
  return command
      .Custom("--encoding", "NAME", assign,
              "The encoding of text without a byte-order mark, or bytes to take it unchecked")
      .ShowDefault("UTF-8");
}

void DeclareRecordFlags(Command& command, data::RecordInputs& inputs) {
  DeclareField(command, inputs);
  DeclareEncoding(command, inputs.encoding);
  command.Switch("--plain", inputs.plain, "Read lines as text, whatever format they seem to have");
  command.OnError(inputs.errors);
}

}  // namespace latent::cli
