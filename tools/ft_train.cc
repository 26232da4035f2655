// ft-train: trains a fastText classifier, with fastText's own flags.
#include <optional>
#include <string>

#include "lib/cli/command.h"
#include "lib/fasttext/trainer.h"

namespace {

using namespace latent;

// fastText reads these as floats, although their defaults are doubles. So -lr 0.1 trains another
// model than the default does, and ours must too.
void DeclareFloat(cli::Command& command, const char* name, double& value, const char* help) {
  const auto assign = [&value](const std::string& text) {
    value = cli::ParseInRange<float>(text, {cli::kAboveZero});
  };
  command.Custom(name, "X", assign, help).ShowDefault(fmt::format("{}", value));
}

void DeclareTrainingFlags(cli::Command& command, fasttext::TrainOptions& options) {
  using formats::Loss;
  formats::FastTextSettings& settings = options.settings;
  command.Text("--label", "PREFIX", options.label_prefix, "What labels start with");
  command.Number("--minCount", settings.min_count, {0}, "Drop words that are rarer");
  command.Number("--minCountLabel", options.min_label_count, {0}, "Drop labels that are rarer");
  command.Number("--wordNgrams", settings.word_ngrams, {0}, "Longest word n-gram");
  command.Number("--minn", settings.minn, {0}, "Shortest character n-gram");
  command.Number("--maxn", settings.maxn, {0}, "Longest character n-gram");
  command.Number("--bucket", settings.buckets, {0}, "Hash buckets for n-grams");
  command.Number("--dim", settings.dim, {1, formats::FastTextSettings::kMostDimensions},
                 "Size of the vectors");
  command.Number("--epoch", settings.epochs, {1}, "Passes over the text");
  DeclareFloat(command, "--lr", options.rate, "Learning rate at the start");
  command.Number("--lrUpdateRate", settings.rate_update_tokens, {0}, "Tokens between rate updates");
  command.Choice("--loss", settings.loss,
                 {{"softmax", Loss::kSoftmax},
                  {"hs", Loss::kHierarchical},
                  {"ns", Loss::kNegativeSampling},
                  {"ova", Loss::kOneVsAll},
                  {"one-vs-all", Loss::kOneVsAll}},
                 "Loss function");
  command.Number("--neg", settings.negatives, {0}, "Negative samples, for -loss ns");
  command.Input("--pretrainedVectors", options.pretrained_vectors, "Start from these .vec vectors");
  command.Number("--ws", settings.window, {0}, "Stored in the model; no effect on a classifier");
  DeclareFloat(command, "-t", settings.sampling_threshold, "Likewise");
  command.Number("--seed", options.seed, {}, "Random seed");
  command.Threads(options.threads, "--thread");
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {"ft-train", "Train a fastText classifier. Flags take one dash or two.",
       "ft-train -input labelled.txt.gz -output news -epoch 25 -lr 0.5 -wordNgrams 2"});
  std::string input;
  std::string prefix;
  bool save_output = false;
  fasttext::TrainOptions options;

  command.Input("--input", input, "Text: one example a line, with its labels").Required();
  command.OutputPrefix(prefix, "The model is written to PREFIX.bin");
  command.Switch("--saveOutput", save_output, "Also write the labels' vectors to PREFIX.output");
  DeclareTrainingFlags(command, options);
  command.VerbosityLevel();

  return command.Run(argc, argv, [&] {
    if (options.settings.has_ngrams() && options.settings.buckets == 0) {
      throw cli::UsageError("-bucket 0 leaves no room for the n-grams of -maxn or -wordNgrams");
    }
    io::Output model_file = command.OpenOutput(prefix + ".bin");
    std::optional<io::Output> vectors_file;
    if (save_output) vectors_file.emplace(command.OpenOutput(prefix + ".output"));

    const fasttext::TrainedModel trained(input, options, command.console());
    formats::WriteFastTextModel(trained.model(), model_file.sink());
    if (vectors_file) {
      trained.WriteOutputVectors(vectors_file->sink());
      vectors_file->Finish();
    }
    model_file.Commit();
    if (vectors_file) vectors_file->Commit();
  });
}
