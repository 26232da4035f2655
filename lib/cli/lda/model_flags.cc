#include "lib/cli/lda/model_flags.h"

#include <fmt/format.h>

#include <sstream>

#include "lib/lda/files/topic_names.h"

namespace latent::cli {
namespace {

constexpr Range kPrior{lda::kMinPrior, lda::kMaxPrior};

void ParseAlpha(const std::string& text, lda::TrainOptions& options) try {
  options.learn_alpha = text == "auto";
  options.alpha_preset = text == "symmetric"    ? lda::AlphaPreset::kSymmetric
                         : text == "asymmetric" ? lda::AlphaPreset::kAsymmetric
                                                : lda::AlphaPreset::kNone;
  options.alpha.clear();
  if (options.learn_alpha || options.alpha_preset != lda::AlphaPreset::kNone) return;
  std::istringstream list(text.empty() ? "," : text);
  for (std::string number; std::getline(list, number, ',');) {
    options.alpha.push_back(ParseInRange<double>(number, kPrior));
  }
} catch (const UsageError& error) {
  throw UsageError(fmt::format("{}; it can also be symmetric, asymmetric or auto", error.what()));
}

void DeclarePriors(Command& command, lda::TrainOptions& options) {
  command
      .Custom(
          "--alpha", "X", [&options](const std::string& text) { ParseAlpha(text, options); },
          "Prior count of each topic in a document: a number, a list with commas, symmetric, "
          "asymmetric or auto")
      .ShowDefault("5/topics, at most 0.1, and less if documents average under 100 words")
      .Suggest({"symmetric", "asymmetric", "auto"});
  const auto set_eta = [&options](const std::string& text) {
    options.learn_eta = text == "auto";
    if (!options.learn_eta) options.eta = ParseInRange<double>(text, kPrior);
  };
  command.Custom("--eta", "X", set_eta, "Prior count of each term in a topic, or auto")
      .ShowDefault("0.02")
      .Suggest({"auto"});
}

}  // namespace

ModelFlags::ModelFlags(Command& command, lda::TrainOptions& options)
    : command_(command), options_(options) {
  command.Choice("--algorithm", options_.algorithm,
                 {{"vb", lda::Algorithm::kVariational}, {"gibbs", lda::Algorithm::kGibbs}},
                 "Online variational Bayes, which streams, or Gibbs sampling");
  DeclarePriors(command, options_);
  command.Input(
      "--seed-words", seed_words_,
      "The first topics' names and words, on lines such as 'climate: warming carbon emission*'");
  command
      .Number("--seed-weight", options_.seed_weight, {1e-3, 1e3},
              "Larger values hold the seeded topics closer to their words")
      .ShowDefault("1, or the model's");
}

void ModelFlags::ReadFiles() {
  if (!seed_words_.empty()) options_.seeded = lda::ReadSeedWords(seed_words_, command_.context());
}

}  // namespace latent::cli
