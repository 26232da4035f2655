// lda-eval: scores topic models on held-out documents.
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/cli/lda/score_gate.h"
#include "lib/io/input.h"
#include "lib/lda/files/evaluate.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-eval",
       .summary = "Print the perplexity, coherence and drift of models, a row for each.",
       .example = "lda-eval news20.lda news50.lda news100.lda --test held-out.txt | column -t\n"
                  "lda-eval news.lda --corpus articles/ --per-topic\n"
                  "lda-eval news.lda --test tonight.txt --metric drift --fail-over 0.05 --json"});
  std::vector<std::string> model_paths;
  lda::BagInputs reading;
  lda::EvalOptions options;
  bool is_json = false;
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
  command.Switch("--json", is_json, "Write the report as one line of JSON");
  cli::ScoreGate gate(command);
  command.Threads();
  command.Output(output_path, "The table, as TSV, or as CSV or JSON if its name says so");

  return command.Run(argc, argv, [&] {
    if (options.test.empty() && options.reference.empty())
      throw cli::UsageError("--test or --corpus is required");
    gate.Settle(options);
    is_json = is_json || data::FormatOfName(output_path) == data::FileFormat::kJson;
    const auto format = is_json ? data::FileFormat::kJson : cli::TableFormatOf(output_path);
    io::Output output = command.OpenOutput(output_path, format);
    const lda::ScoreTable table = lda::Evaluate(model_paths, reading, options, command.context());
    const std::optional<std::string> fault = gate.FindFault(table);
    if (fault) output = io::Output(io::kStandardStream, command.context());
    output.Write(is_json ? fmt::format(R"({{"{}": {}, "gate": {}}})"
                                       "\n",
                                       options.per_topic ? "topics" : "models", table.Json(),
                                       gate.Json(table))
                         : table.Delimited(format));
    output.Commit();
    if (fault) throw cli::GateFailure(*fault);
  });
}
