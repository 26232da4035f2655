// hmm-train: makes a hidden Markov model, from tagged text or from sequences alone.
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/hmm/hmm_json.h"
#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/cli/hmm/training_flags.h"
#include "lib/hmm/files/training_data.h"
#include "lib/hmm/train/provenance.h"
#include "lib/hmm/train/selection.h"
#include "lib/io/input.h"

namespace latent {
namespace {

// A comparison goes to `table`.
formats::HmmParameters Fit(const std::vector<std::string>& inputs,
                           const hmm::SequenceOptions& reading, const cli::BaumWelchFlags& flags,
                           std::string& table, data::Context& context) {
  const formats::HmmParameters* initial = flags.options.init ? &*flags.options.init : nullptr;
  const hmm::Observations observations =
      flags.emission
          ? hmm::ReadMeasurements(inputs, reading, *flags.emission, initial, context)
          : hmm::ReadObservations(inputs, reading, initial != nullptr ? &initial->symbols : nullptr,
                                  context);
  const auto keep = [&](std::string_view rows) { table += rows; };
  hmm::Trained trained =
      flags.state_counts.size() > 1
          ? hmm::SelectStates(observations, flags.options, flags.state_counts, keep, context)
          : hmm::TrainBaumWelch(observations, flags.options, context);
  if (trained.has_collapsed()) {
    context.observer().Warn(
        "a state's variance collapsed, onto an outlier or a repeated value; see hmm-show, and try "
        "--pseudocount 1");
  }
  trained.model.provenance = hmm::RecordRun(observations, flags.options, flags.state_counts);
  return std::move(trained.model);
}

formats::HmmParameters Count(const hmm::TagCounts& counts) {
  formats::HmmParameters model = hmm::TrainTagger(counts);
  model.provenance = hmm::RecordRun(counts);
  return model;
}

}  // namespace
}  // namespace latent

int main(int argc, char** argv) {
  using namespace latent;

  cli::Command command(
      {.name = "hmm-train",
       .summary = "Train a hidden Markov model, by Baum-Welch or by counting in tagged text.",
       .example =
           "hmm-train --states 2 genome.fa -o model.json\n"
           "hmm-train quakes.csv --columns quakes --emission poisson --states 1-4 -o q.json\n"
           "hmm-train --tagged words-and-tags.tsv -o tagger.json"});
  std::vector<std::string> inputs;
  std::string model_path;
  std::string report_path;
  hmm::SequenceOptions reading;
  cli::DeclareSequenceInputs(command, inputs, reading);
  cli::DeclareSeriesFlags(command, reading);
  cli::DeclareUnknownSymbols(command, reading);
  const auto add_input = [&](const std::string& path) { inputs.push_back(cli::CheckedPath(path)); };
  command
      .Custom("--tagged", "FILE", add_input,
              "Count in lines of word, tab, tag, with an empty line between sentences")
      .arity = cli::Flag::Arity::kRepeated;
  cli::BaumWelchFlags flags(command);
  command.Path("--report", "FILE", report_path, "The log-likelihood at each iteration, as TSV");
  cli::DeclareTempDir(command);
  command.Threads();
  command.Output(model_path, "The model, as JSON. With it, a comparison goes to standard output");

  return command.Run(argc, argv, [&] {
    data::Context& context = command.context();
    const bool is_tagged = command.Given("--tagged");
    if (is_tagged) {
      command.Refuse(
          {"--states", "--emission", "--covariance", "--init", "--fixed", "--pseudocount",
           "--restarts", "--seed", "--iterations", "--tolerance", "--report", "--temp-dir", "--per",
           "--tokens", "--unknown", "--id-column", "--field", "--columns", "--on-error"},
          "does not apply to --tagged");
    } else {
      flags.Settle(command);
    }
    if (flags.state_counts.size() > 1) command.Refuse({"--report"}, "needs one number of --states");
    cli::CheckInputFlags(command, flags.emission.has_value());
    io::Output out = command.OpenOutput(model_path, data::FileFormat::kJson);
    cli::PrepareTempDir(command);
    std::optional<io::Output> report;
    if (!report_path.empty()) {
      flags.options.report =
          report.emplace(command.OpenOutput(report_path, data::FileFormat::kTsv)).sink();
    }
    std::string table;
    formats::WriteHmmJson(is_tagged ? Count(hmm::CountTags(inputs, reading, context))
                                    : Fit(inputs, reading, flags, table, context),
                          out.sink());
    if (!table.empty() && command.Given("--output") && model_path != io::kStandardStream)
      report.emplace(command.OpenOutput(io::kStandardStream, data::FileFormat::kTsv)).Write(table);
    io::CommitTogether(report, out);
  });
}
