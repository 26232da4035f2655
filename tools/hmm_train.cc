// hmm-train: makes a hidden Markov model, from tagged text or from sequences alone.
#include <optional>
#include <string>
#include <vector>

#include "formats/hmm/hmm_json.h"
#include "formats/limits.h"
#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/tag_counts.h"
#include "lib/hmm/files/train_on_files.h"

namespace latent {
namespace {

void CheckFlags(const cli::Command& command) {
  if (command.Given("--tagged")) {
    command.Refuse(
        {"--states", "--init", "--restarts", "--seed", "--iterations", "--tolerance", "--report",
         "--temp-dir", "--per", "--tokens", "--unknown", "--id-column", "--field", "--on-error"},
        "does not apply to --tagged");
  } else if (!command.Given("--init") && !command.Given("--states")) {
    throw cli::UsageError("give --states N, --init MODEL or --tagged FILE");
  }
}

}  // namespace
}  // namespace latent

int main(int argc, char** argv) {
  using namespace latent;

  cli::Command command(
      {.name = "hmm-train",
       .summary = "Train a hidden Markov model, by Baum-Welch or by counting in tagged text.",
       .example = "hmm-train --states 2 genome.fa -o model.json\n"
                  "hmm-train --tagged words-and-tags.tsv -o tagger.json"});
  std::vector<std::string> inputs;
  std::string initial_path;
  std::string model_path;
  std::string report_path;
  hmm::SequenceOptions reading{.keeps_names = false};
  hmm::TrainOptions options;
  cli::DeclareSequenceInputs(command, inputs, reading);
  cli::DeclareUnknownSymbols(command, reading);
  const auto add_input = [&](const std::string& path) { inputs.push_back(cli::CheckedPath(path)); };
  command
      .Custom("--tagged", "FILE", add_input,
              "Count in lines of word, tab, tag, with an empty line between sentences")
      .arity = cli::Flag::Arity::kRepeated;
  command
      .Number("--states", options.states, {1, formats::kMaxStates},
              "Run Baum-Welch with so many states")
      .ShowDefault("those of --init");
  command.Input("--init", initial_path, "Start from this model, whose zeros stay zero");
  command.Number("--restarts", options.restarts, {1}, "Starts in all; the most likely is kept")
      .ShowDefault(fmt::format("{} short ones, or that of --init", hmm::kDefaultRestarts));
  command.Number("--iterations", options.iterations, {1}, "Most iterations from each start")
      .ShowDefault("until the best has converged");
  command.Number("--tolerance", options.tolerance, {0},
                 "Stop once an iteration gains less log-likelihood; 0 runs them all");
  command.Seed(options.seed);
  command.Path("--report", "FILE", report_path, "The log-likelihood at each iteration, as TSV");
  cli::DeclareTempDir(command, options.temp_dir);
  command.Threads(options.threads);
  command.Output(model_path, "The model, as JSON");

  return command.Run(argc, argv, [&] {
    CheckFlags(command);
    io::Output out = command.OpenOutput(model_path, data::FileFormat::kJson);
    cli::PrepareTempDir(command, options.temp_dir);
    std::optional<io::Output> report;
    if (!report_path.empty()) {
      options.report =
          report.emplace(command.OpenOutput(report_path, data::FileFormat::kTsv)).sink();
    }
    formats::WriteHmmJson(
        command.Given("--tagged")
            ? hmm::TrainTagger(hmm::CountTags(inputs, command.console(),
                                              {reading.separator, reading.header, reading.plain},
                                              reading.encoding))
            : hmm::TrainOnFiles(inputs, reading, initial_path, options, command.console()),
        out.sink());
    io::CommitTogether(report, out);
  });
}
