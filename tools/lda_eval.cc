// lda-eval: scores topic models on held-out documents.
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/lda/files/evaluate.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-eval",
       .summary = "Print the perplexity, coherence and diversity of models, a row for each.",
       .example = "lda-eval news20.lda news50.lda news100.lda --test held-out.txt | column -t"});
  std::vector<std::string> model_paths;
  lda::BagInputs test{.records = {.paths = {""}}};
  lda::EvalOptions options;
  std::string output_path;
  command
      .Inputs("MODEL", model_paths,
              "Models from lda-train, or topics by terms as Matrix Market or .npy")
      .Required();
  command
      .Input("--test", test.records.paths[0],
             "Held-out documents: a matrix, text, a folder, JSON Lines or a table")
      .Required();
  cli::DeclareBagFlags(command, test);
  command.Number("--top", options.top, {2, 1000},
                 "Words of each topic for coherence and diversity");
  command.Choice("--split", options.split,
                 {{"corpus", lda::Split::kCorpus}, {"document", lda::Split::kDocument}},
                 "Seed the choice of hidden tokens once, or from each document's own words");
  command.Threads();
  command.Output(output_path, "The table, as TSV, or as CSV if its name says so");

  return command.Run(argc, argv, [&] {
    if (data::FormatOfName(output_path) == data::FileFormat::kCsv)
      options.format = data::FileFormat::kCsv;
    io::Output output = command.OpenOutput(output_path, options.format);
    lda::Evaluate(model_paths, test, options, output.sink(), command.context());
    output.Commit();
  });
}
