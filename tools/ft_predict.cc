// ft-predict: labels each line of text with a fastText classifier.
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/predict_stream.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command({"ft-predict", "Label each line of text with a fastText classifier.",
                        "ft-predict lid.176.ftz crawl.txt.gz -k 2 --prob -o languages.txt"});
  std::string model_path;
  std::vector<std::string> inputs;
  std::string output_path;
  int64_t k = 1;
  bool exact = false;
  fasttext::PredictOptions options{.query = {.needs_probabilities = false}};

  command.Input("MODEL", model_path, "A supervised fastText model, .bin or .ftz").Required();
  command.Inputs("INPUT", inputs, "Text, one document a line");
  command.Number("-k", k, {-1}, "Labels for each line; -1 for all");
  command.Number("--threshold", options.query.threshold, {-1, 1}, "Leave out less probable labels");
  command.Switch("--prob", options.query.needs_probabilities, "Print each label's probability");
  command.Switch("--exact", exact, "Give fastText's probabilities to the last digit");
  command.Threads(options.threads);
  command.Output(output_path, "Where the labels go");

  return command.Run(argc, argv, [&] {
    if (k == 0) throw cli::UsageError("-k: expected at least 1, or -1 for all labels");
    options.query.k = k < 0 ? SIZE_MAX : k;
    if (exact) options.precision = fasttext::Precision::kExact;

    io::Output output = command.OpenOutput(output_path);
    const fasttext::Classifier classifier(model_path);
    fasttext::PredictLines(classifier, inputs, options, output, command.console());
    output.Commit();
  });
}
