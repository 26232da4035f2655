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
       .example = "lda-eval news20.lda news50.lda news100.lda --test held-out.txt | column -t\n"
                  "lda-eval news.lda --corpus articles/ --per-topic"});
  std::vector<std::string> model_paths;
  lda::BagInputs reading;
  lda::EvalOptions options;
  std::string output_path;
  command
      .Inputs("MODEL", model_paths,
              "Models from lda-train, or topics by terms as Matrix Market or .npy")
      .Required();
  command.Input("--test", options.test,
                "Held-out documents: a matrix, text, a folder, JSON Lines or a table");
  command
      .Input("--corpus", options.reference,
             "The documents in which to count coherence; best are all that you have")
      .ShowDefault("those of --test");
  cli::DeclareBagFlags(command, reading);
  command.Switch("--per-topic", options.per_topic,
                 "Print the share, coherence and exclusivity of each topic");
  command.Number("--top", options.top, {2, 1000},
                 "Words of each topic for coherence and diversity");
  command.Choice("--split", options.split,
                 {{"corpus", lda::Split::kCorpus}, {"document", lda::Split::kDocument}},
                 "Seed the choice of hidden tokens once, or from each document's own words");
  command.Threads();
  command.Output(output_path, "The table, as TSV, or as CSV if its name says so");

  return command.Run(argc, argv, [&] {
    if (options.test.empty() && options.reference.empty())
      throw cli::UsageError("--test or --corpus is required");
    options.format = cli::TableFormatOf(output_path);
    io::Output output = command.OpenOutput(output_path, options.format);
    lda::Evaluate(model_paths, reading, options, output.sink(), command.context());
    output.Commit();
  });
}
