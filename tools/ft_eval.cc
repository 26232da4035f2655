// ft-eval: measures a fastText classifier on labelled examples.
#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "lib/cli/fasttext/training_command.h"
#include "lib/fasttext/evaluate/evaluate.h"
#include "lib/fasttext/evaluate/metric.h"
#include "lib/fasttext/files/score_report.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "ft-eval",
       .summary = "Measure a fastText classifier on labelled examples.",
       .example = "ft-eval news.bin test.txt.gz --json --fail-under 0.9 -o report.json"});
  std::string model_path;
  std::string test_path;
  std::string output_path;
  fasttext::EvaluateOptions options;
  int64_t k = 1;
  uint64_t confusions = 10;
  bool json = false;
  double floor = 0;
  std::string metric_name = "precision";

  command.Input("MODEL", model_path, "A fastText classifier").Required();
  command.Input("TEST", test_path, "Examples with their labels, as for training").Required();
  command.LabelCount("-k", k);
  command.Number("--threshold", options.query.threshold, {-1, 1}, "Leave out less probable labels");
  cli::DeclareExampleFlags(command, options.format);
  command.Number("--confusions", confusions, {}, "How many of the commonest mistakes to list");
  command.Choice("--format", json, {{"text", false}, {"json", true}},
                 "A table, or one line of JSON");
  command.Switch("--json", json, "Short for --format json").Excludes("--format");
  command.Number("--fail-under", floor, {0, 1},
                 "After the report, exit with 1 if the metric is lower");
  command
      .Text("--metric", "NAME", metric_name, "precision, recall, f1, macro-f1, f1:LABEL and others")
      .Suggest(cli::MetricSuggestions())
      .Needs("--fail-under");
  command.Threads(options.threads);
  command.Output(output_path, "The report");

  return command.Run(argc, argv, [&] {
    const fasttext::Metric metric(metric_name);
    options.query.k = k;
    options.query.needs_probabilities = metric.needs_curve();
    io::Output output = command.OpenOutput(output_path);
    const fasttext::Classifier classifier(fasttext::Model(model_path), options.format.label_prefix);
    const fasttext::Scorecard card =
        fasttext::EvaluateFile(classifier, test_path, options, command.console());
    const double value = metric.OfAllExamples(card, classifier.names());
    const fasttext::ScoreReport report{card, classifier.names(), k, confusions};
    output.Write(json ? report.Json() : report.Table());
    output.Commit();
    if (value < floor) {
      throw std::runtime_error(
          fmt::format("{}: {} is {:.6g}, under {}", model_path, metric.text(), value, floor));
    }
  });
}
