// lda-similar: finds the documents whose topics are most like those of another.
#include <string>

#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/files/write_similar.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-similar",
       .summary = "Print the documents that are nearest in topics to one, to a text, or to each.",
       .example = "lda-similar news.lda posts.csv --field text --id-field id --to 1042\n"
                  "lda-similar news.lda articles/ --text 'oil prices and OPEC' --top 5"});
  std::string model_path;
  lda::BagInputs inputs;
  lda::SimilarOptions options;
  std::string output_path;
  command.Input("MODEL", model_path, "A model from lda-train").Required();
  command.Inputs("INPUT", inputs.records.paths, "Text, folders, JSON Lines, tables, or one matrix");
  cli::DeclareBagFlags(command, inputs);
  command.List("--to", "ID", options.ids, "Find those nearest to the documents with these ids")
      .ShowDefault("every document");
  command
      .Custom(
          "--text", "TEXT", [&](const std::string& text) { options.texts.push_back(text); },
          "Find those nearest to this text; it can be repeated")
      .arity = cli::Flag::Arity::kRepeated;
  command.Number("--top", options.top, {1}, "Documents for each query");
  command.Threads();
  command.Output(output_path, "The table, as TSV, or as CSV if its name says so");

  return command.Run(argc, argv, [&] {
    options.format = cli::TableFormatOf(output_path);
    io::Output output = command.OpenOutput(output_path, options.format);
    const formats::TopicModel model = lda::OpenTopicModel(model_path, command.context());
    lda::WriteSimilar(model, inputs, options, output.sink(), command.context());
    output.Commit();
  });
}
