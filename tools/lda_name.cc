// lda-name: gives topics the names that reports then show.
#include <string>
#include <vector>

#include "formats/format_error.h"
#include "lib/cli/command.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/files/topic_names.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command({.name = "lda-name",
                        .summary = "Copy a model, with names for its topics.",
                        .example = "lda-name news.lda 0=Markets '3=Oil and gas' -o named.lda\n"
                                   "lda-name news.lda --names names.csv -o named.lda"});
  std::string model_path;
  std::vector<formats::TopicName> names;
  std::string names_path;
  std::string output_path;
  const auto add = [&](const std::string& text) {
    try {
      names.push_back(formats::ParseTopicName(text));
    } catch (const formats::FormatError& error) {
      throw cli::UsageError(error.what());
    }
  };
  command.Input("MODEL", model_path, "A model from lda-train").Required();
  command.Custom("NAME", "TEXT", add, "A topic's number, = and its name; an empty name removes one")
      .arity = cli::Flag::Arity::kMany;
  command.Input("--names", names_path, "Such lines, or a table with the columns topic and name");
  command.Output(output_path, "The named model").Required();

  return command.Run(argc, argv, [&] {
    if (names.empty() && names_path.empty())
      throw cli::UsageError("give a name, as in 3=Trade, or --names");
    io::Output output = command.OpenOutput(output_path, data::FileFormat::kBinary);
    formats::TopicModel model = lda::OpenTopicModel(model_path, command.context());
    if (!names_path.empty())
      lda::NameTopics(model, lda::ReadTopicNames(names_path, command.context()));
    lda::NameTopics(model, names);
    formats::WriteTopicModel(model, output.sink());
    output.Commit();
  });
}
