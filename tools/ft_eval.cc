// ft-eval: measures a fastText classifier on labelled examples.
#include <fmt/format.h>

#include <string>

#include "lib/cli/fasttext/training_command.h"
#include "lib/fasttext/evaluate/metric.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/files/score_report.h"
#include "lib/io/input.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command({.name = "ft-eval",
                        .summary = "Measure a fastText classifier on labelled examples.",
                        .example = "ft-eval news.bin test.txt.gz --fail-under 0.9 -o report.json"});
  std::string model_path;
  fasttext::ExampleInputs test;
  std::string output_path;
  std::string label_prefix;
  float threshold = 0;
  int64_t k = 1;
  uint64_t confusions = 10;
  bool json = false;
  double floor = 0;
  std::string metric_name = "precision";

  command.Input("MODEL", model_path, "A fastText classifier").Required();
  command.Input("TEST", test.records.paths[0], "Examples with their labels, as for training")
      .Required();
  command.LabelCount("-k", k);
  command.Number("--threshold", threshold, {-1, 1}, "Leave out less probable labels");
  cli::DeclareExampleFlags(command, test, label_prefix);
  command.Number("--confusions", confusions, {}, "How many of the commonest mistakes to list");
  command.Choice("--format", json, {{"text", false}, {"json", true}},
                 "A table, or one line of JSON");
  command.Switch("--json", json, "Short for --format json").Excludes("--format");
  command.Number("--fail-under", floor, {0, 1},
                 "If the metric is lower, print the report, write no file and exit with 3");
  command
      .Text("--metric", "NAME", metric_name, "precision, recall, f1, macro-f1, f1:LABEL and others")
      .Suggest(cli::MetricSuggestions());
  command.Threads();
  command.Output(output_path, "The report");

  return command.Run(argc, argv, [&] {
    const fasttext::Metric metric(metric_name);
    const fasttext::Query query{static_cast<size_t>(k), threshold, metric.needs_curve()};
    if (!command.Given("--format"))
      json = json || data::FormatOfName(output_path) == data::FileFormat::kJson;
    io::Output output =
        command.OpenOutput(output_path, json ? data::FileFormat::kJson : data::FileFormat::kText);
    const fasttext::Model model = fasttext::LoadModel(model_path, command.context());
    const fasttext::Classifier classifier(model, model.LabelPrefix(label_prefix));
    const std::optional<uint32_t> label = metric.Label(classifier.names());
    const fasttext::Scorecard card =
        fasttext::EvaluateFile(classifier, test, query, /*exact=*/false, command.context());

    fasttext::Gate gate{metric.text(), metric.Of(card, label)};
    fasttext::ScoreReport report{card, classifier.names(), k, confusions};
    if (command.Given("--fail-under")) gate.floor = floor;
    if (command.Given("--fail-under") || command.Given("--metric")) report.gate = gate;
    const bool passes = gate.Passes(card);
    if (!passes) output = io::Output(io::kStandardStream, command.context());
    output.Write(json ? report.Json() : report.Table());
    output.Commit();
    if (passes) return;
    throw cli::GateFailure(fmt::format(
        "{}: {} is {:.6g}{}, under {}", model_path, metric.text(), gate.GatedValue(card),
        card.skipped > 0 ? " with the skipped records as failures" : "", floor));
  });
}
