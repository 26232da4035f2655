// hmm-train: makes a hidden Markov model, from tagged text or from sequences alone.
#include <optional>
#include <string>
#include <vector>

#include "formats/hmm/hmm_json.h"
#include "formats/limits.h"
#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/training_data.h"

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
  hmm::SequenceOptions reading;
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
  cli::DeclareTempDir(command);
  command.Threads();
  command.Output(model_path, "The model, as JSON");

  return command.Run(argc, argv, [&] {
    CheckFlags(command);
    io::Output out = command.OpenOutput(model_path, data::FileFormat::kJson);
    cli::PrepareTempDir(command);
    std::optional<io::Output> report;
    if (!report_path.empty()) {
      options.report =
          report.emplace(command.OpenOutput(report_path, data::FileFormat::kTsv)).sink();
    }
    data::Context& context = command.context();
    if (!initial_path.empty()) {
      const size_t states = options.init.emplace(hmm::LoadHmm(initial_path, context)).states.size();
      if (command.Given("--states") && options.states != states)
        throw cli::UsageError(
            fmt::format("--states is {}, but {} has {}", options.states, initial_path, states));
    }
    const formats::Alphabet* symbols = options.init ? &options.init->symbols : nullptr;
    formats::WriteHmmJson(
        command.Given("--tagged")
            ? hmm::TrainTagger(hmm::CountTags(inputs, reading, context))
            : hmm::TrainBaumWelch(hmm::ReadObservations(inputs, reading, symbols, context), options,
                                  context),
        out.sink());
    io::CommitTogether(report, out);
  });
}
