#include "lib/cli/fasttext/evaluation_command.h"

#include "formats/fasttext/thresholds.h"
#include "lib/cli/record_flags.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/files/mistake_rows.h"
#include "lib/fasttext/files/score_report.h"
#include "lib/io/input.h"

#include <algorithm>

namespace latent::cli {
namespace {

using data::FileFormat;

FileFormat FormatOfRows(const std::string& path) {
  return NamedRecordFormat({path}).value_or(FileFormat::kTsv);
}

}  // namespace

std::vector<std::string> MetricSuggestions() { return {"precision", "recall", "f1", "macro-f1"}; }

EvaluationCommand::EvaluationCommand(Command& command) : command_(command) {
  command.LabelCount("-k", k_);
  command.Number("--threshold", threshold_, {-1, 1}, "Leave out less probable labels");
  command.Input("--thresholds", thresholds_path_, "Leave out those under their own threshold");
  command.Number("--confusions", confusions_, {}, "How many of the commonest mistakes to list");
  command.Choice("--format", json_, {{"text", false}, {"json", true}},
                 "The report as a table, or as one line of JSON");
  command.Switch("--json", json_, "Short for --format json").Excludes("--format");
  command
      .Number("--fail-under", floor_, {0, 1},
              "If the metric is lower, print the report, write no file and exit with 3")
      .ShowDefault("");
  const auto set_metric = [this](const std::string& text) { metric_ = fasttext::Metric(text); };
  command
      .Custom("--metric", "NAME", set_metric,
              "precision, recall, f1, macro-f1, f1:LABEL and others")
      .ShowDefault("precision")
      .Suggest(MetricSuggestions());
  command.Path("--mistakes", "FILE", mistakes_path_,
               "List the examples with a wrong top label, the likeliest to be mislabelled first");
  command
      .Path("--save-thresholds", "FILE", calibrated_path_,
            "Write each label's threshold for --precision, as JSON or YAML")
      .Excludes("--thresholds")
      .Excludes("--threshold");
  command.Number("--precision", precision_, {kAboveZero, 1}, "What each label should reach")
      .Needs("--save-thresholds");
}

std::vector<std::string> EvaluationCommand::FlagNames() {
  return {"-k",     "--threshold",  "--thresholds", "--confusions", "--format",
          "--json", "--fail-under", "--metric",     "--mistakes",   "--save-thresholds"};
}

void EvaluationCommand::Open(const std::string& report_path) {
  if (!command_.Given("--format"))
    json_ = json_ || data::FormatOfName(report_path) == FileFormat::kJson;
  report_ = command_.OpenOutput(report_path, json_ ? FileFormat::kJson : FileFormat::kText);
  if (keeps_mistakes())
    mistakes_ = command_.OpenOutput(mistakes_path_, FormatOfRows(mistakes_path_));
  if (calibrated_path_.empty()) return;
  const bool is_yaml = data::FormatOfName(calibrated_path_) == FileFormat::kYaml;
  calibrated_ =
      command_.OpenOutput(calibrated_path_, is_yaml ? FileFormat::kYaml : FileFormat::kJson);
}

fasttext::Evaluation::Options EvaluationCommand::Options(const fasttext::LabelNames& names) {
  metric_.Label(names);  // An unknown one is found before the work.
  const bool calibrates = calibrated_.has_value();
  fasttext::Evaluation::Options options{
      .query = {static_cast<size_t>(k_), threshold_, metric_.needs_curve() || calibrates},
      .has_exact_scores = calibrates || !thresholds_path_.empty(),
      .keeps_mistakes = keeps_mistakes()};
  if (thresholds_path_.empty()) return options;
  options.thresholds.resize(names.size(), threshold_);
  options.query.threshold = 0;
  fasttext::LoadThresholds(thresholds_path_, names, options.thresholds, command_.context());
  return options;
}

void EvaluationCommand::Write(fasttext::Evaluation& evaluation, const std::string& subject) {
  const fasttext::Scorecard& card = evaluation.card();
  const fasttext::LabelNames& names = evaluation.names();
  fasttext::Gate gate{metric_.text(), metric_.Of(card, metric_.Label(names))};
  fasttext::ScoreReport report{card, names, k_, confusions_};
  if (command_.Given("--fail-under")) gate.floor = floor_;
  if (command_.Given("--fail-under") || command_.Given("--metric")) report.gate = gate;
  if (calibrated_) report.calibrated = fasttext::Calibrate(card, names.size(), precision_);
  const std::string text = json_ ? report.Json() : report.Table();
  if (!gate.Passes(card)) {
    io::Output out(io::kStandardStream, command_.context());
    out.Write(text);
    out.Commit();
    throw GateFailure(
        fmt::format("{}: {} is {:.6g}{}, under {}", subject, metric_.text(), gate.GatedValue(card),
                    card.skipped > 0 ? " with the skipped records as failures" : "", floor_));
  }
  if (report_) report_->Write(text);
  if (mistakes_)
    fasttext::WriteMistakes(evaluation, FormatOfRows(mistakes_path_), mistakes_->sink());
  if (!calibrated_) return;
  const auto unseen = std::ranges::count(std::span(card.by_label()).first(names.size()), 0U,
                                         &fasttext::Counts::gold);
  if (unseen > 0) {
    command_.console().Warn(fmt::format(
        "{} of the {} labels have no test example, and get a threshold that nothing passes", unseen,
        names.size()));
  }
  std::vector<formats::LabelThreshold> thresholds(names.size());
  for (size_t label = 0; label < names.size(); ++label)
    thresholds[label] = {std::string(names.Short(label)), report.calibrated[label].threshold};
  calibrated_->Write(formats::SpellThresholds(thresholds));
}

}  // namespace latent::cli
