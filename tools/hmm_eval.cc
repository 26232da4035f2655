// hmm-eval: scores a tagger or a segmentation against gold labels.
#include <string>

#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/evaluate_files.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/io/input.h"

int main(int argc, char** argv) {
  using namespace latent;
  using data::FileFormat;

  cli::Command command(
      {.name = "hmm-eval",
       .summary = "Score a model's states, or the segments of a BED file, against gold labels.",
       .example = "hmm-eval tagger.json held-out.tsv --fail-under 0.95\n"
                  "hmm-eval regimes.json days.csv --gold-field regime --match\n"
                  "hmm-eval --segments found.bed islands.bed --background sea"});
  std::string model_path;
  std::string segments_path;
  std::string output_path;
  hmm::EvaluationJob job;
  size_t confusions = 10;
  double least_accuracy = 0;
  bool is_json = false;
  command.Input("--segments", segments_path, "Score this BED file, in place of a MODEL");
  cli::DeclareSequenceInputs(command, job.inputs, job.reading, &model_path,
                             [&] { return segments_path.empty(); });
  command.Declared("INPUT").help = "The gold labels: tagged text, a table, or for --segments BED";
  cli::DeclareSeriesFlags(command, job.reading);
  cli::DeclareUnknownSymbols(command, job.reading);
  command.Text("--gold-field", "NAME", job.gold_field, "The column of a table's gold labels")
      .Excludes("--segments");
  command
      .Switch("--posterior", job.posterior, "Take the most probable state at each step on its own")
      .Excludes("--segments");
  command
      .Text("--background", "LABEL", job.background,
            "The label between segments, which is then scored too")
      .Needs("--segments");
  command.Switch("--match", job.matches,
                 "Pair the predicted labels off with gold ones, whatever their names");
  command.Number("--confusions", confusions, {}, "How many of the commonest mistakes to list");
  command.Switch("--json", is_json, "Write the report as one line of JSON");
  command
      .Number("--fail-under", least_accuracy, {0, 1},
              "If the accuracy is lower, print the report, write no file and exit with 3")
      .ShowDefault("");
  cli::DeclareTempDir(command);
  command.Threads();
  command.Output(output_path, "The report");

  return command.Run(argc, argv, [&] {
    if (model_path.empty() == segments_path.empty())
      throw cli::UsageError("give a MODEL or --segments (see --help)");
    command.Refuse({"--per", "--id-column", "--field"}, "does not apply to gold labels");
    is_json = is_json || data::FormatOfName(output_path) == FileFormat::kJson;
    data::Context& context = command.context();
    io::Output out =
        command.OpenOutput(output_path, is_json ? FileFormat::kJson : FileFormat::kText);
    cli::PrepareTempDir(command);
    hmm::AgreementReport report;
    if (model_path.empty()) {
      report = hmm::EvaluateSegments(segments_path, job, context);
    } else {
      const hmm::Model model(hmm::LoadHmm(model_path, context));
      cli::CheckInputFlags(command, model.parameters().density.has_value());
      report = hmm::EvaluateModel(model, job, context);
    }
    const double accuracy = report.positions.recall();
    const bool fails = accuracy < least_accuracy;
    if (fails) out = io::Output(io::kStandardStream, context);
    out.Write(hmm::FormatAgreement(report, confusions, is_json));
    out.Commit();
    if (fails)
      throw cli::GateFailure(
          fmt::format("the accuracy is {:.6g}, under {}", accuracy, least_accuracy));
  });
}
