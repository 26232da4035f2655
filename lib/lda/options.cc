#include "lib/lda/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/limits.h"
#include "formats/remedy.h"
#include "lib/simd/rounding.h"

namespace latent::lda {
namespace {

using simd::DivideUp;

// Topics improve with the number of updates.
constexpr uint64_t kEnoughUpdates = 320;
constexpr uint32_t kEnoughBatchPasses = 100;
constexpr uint32_t kEnoughSweeps = 1000;
constexpr double kDefaultEta = 0.02;

uint32_t DefaultChunksize(uint64_t documents, uint32_t passes) {
  constexpr uint64_t kMin = 128;
  constexpr uint64_t kMax = 2000;
  const uint64_t usual = std::clamp(DivideUp(documents, kMinUpdates), kMin, kMax);
  return passes == 0 ? usual : std::min(usual, DivideUp(documents * passes, kMinUpdates));
}

std::vector<float> AsymmetricAlpha(uint32_t topics) {
  std::vector<float> alpha(topics);
  for (uint32_t k = 0; k < topics; ++k) alpha[k] = 1 / (k + std::sqrt(topics));
  const double sum = std::accumulate(alpha.begin(), alpha.end(), 0.0);
  for (float& value : alpha) value /= sum;
  return alpha;
}

void Require(bool holds, const std::string& cause, const std::string& remedy = "") {
  if (!holds) throw formats::OptionError(cause, remedy);
}

bool IsPrior(float value) { return value >= static_cast<float>(kMinPrior) && value <= kMaxPrior; }

}  // namespace

TrainOptions Checked(TrainOptions options, const formats::TopicModel* base, int ranks) {
  Require(base == nullptr || options.init == nullptr, "an update has no other model to start from");
  Require(options.forget > 0 && options.forget <= 1, "forget must be above 0 and at most 1");
  const formats::TopicModel* earlier = base != nullptr ? base : options.init;
  if (earlier != nullptr && options.topics == 0) options.topics = earlier->topics;
  Require(options.topics > 0, "the number of topics is not set", "--topics is required");
  Require(options.topics <= formats::kMaxTopics,
          fmt::format("a model has at most {} topics", formats::kMaxTopics));
  if (earlier != nullptr) {
    Require(options.topics >= earlier->topics,
            fmt::format("the model has {} topics, and can only gain more", earlier->topics),
            "leave out --topics");
  }
  Require(options.alpha.size() <= 1 || options.alpha.size() == options.topics,
          fmt::format("alpha has {} numbers for {} topics", options.alpha.size(), options.topics),
          "--alpha can also be symmetric, asymmetric or auto");
  Require(std::ranges::all_of(options.alpha, IsPrior) && (options.eta == 0 || IsPrior(options.eta)),
          fmt::format("alpha and eta must be from {} to {}", kMinPrior, kMaxPrior));
  Require(options.iterations >= 1 && options.offset >= 1,
          "iterations and offset must be at least 1");
  Require(options.decay >= 0 && options.decay <= 1, "decay must be from 0 to 1");
  Require(options.gamma_threshold >= 0, "gamma_threshold must be at least 0");
  Require(options.device == DeviceKind::kCpu || options.algorithm == Algorithm::kGibbs,
          "variational training runs on the CPU", "--device cuda needs --algorithm gibbs");
  Require(earlier == nullptr || options.start == Start::kDefault, "training starts from the model",
          "leave out --start");
  Require(options.seeded.size() <= options.topics,
          fmt::format("{} topics are seeded, of only {}", options.seeded.size(), options.topics),
          "raise --topics");
  Require(earlier == nullptr || options.seeded.empty(),
          "training keeps the seed words of the model", "leave out --seed-words");
  Require(options.seed_weight == 0 || IsPrior(options.seed_weight), "seed_weight is out of range");
  Require(ranks == 1 || options.schedule != Schedule::kAsync, "ranks update in step",
          "leave out --async");

  if (options.alpha_preset == AlphaPreset::kSymmetric) options.alpha = {1.0F / options.topics};
  if (options.alpha_preset == AlphaPreset::kAsymmetric)
    options.alpha = AsymmetricAlpha(options.topics);
  if (earlier != nullptr && options.alpha.empty()) {
    options.alpha = earlier->alpha;
    options.alpha.resize(options.topics, std::ranges::min(earlier->alpha));
  }
  if (earlier != nullptr && options.eta == 0) options.eta = earlier->eta;
  return options;
}

TrainOptions WithDefaults(TrainOptions options, uint64_t documents) {
  if (documents == 0) throw formats::NoData("no document has a word of the dictionary");
  if (options.passes == 0 && options.schedule == Schedule::kBatch)
    options.passes = kEnoughBatchPasses;
  if (options.chunksize == 0) options.chunksize = DefaultChunksize(documents, options.passes);
  if (options.passes == 0) {
    options.passes = DivideUp(kEnoughUpdates, BatchesPerPass(options, documents));
  }
  if (options.sweeps == 0) options.sweeps = kEnoughSweeps;
  // However many topics there are, the prior weighs no more than five tokens of a document.
  if (options.alpha.empty()) options.alpha.push_back(std::min(0.1, 5.0 / options.topics));
  options.alpha.resize(options.topics, options.alpha.back());
  if (options.eta == 0) options.eta = kDefaultEta;
  return options;
}

uint64_t BatchesPerPass(const TrainOptions& options, uint64_t documents) {
  return DivideUp(documents, options.chunksize);
}

uint64_t BatchesPerUpdate(const TrainOptions& options, uint64_t documents) {
  return options.schedule == Schedule::kBatch ? BatchesPerPass(options, documents) : 1;
}

uint64_t PlannedUpdates(const TrainOptions& options, uint64_t documents) {
  return options.passes * BatchesPerPass(options, documents) / BatchesPerUpdate(options, documents);
}

std::string Fingerprint(const TrainOptions& options) {
  if (options.algorithm == Algorithm::kGibbs) {
    return fmt::format("gibbs sweeps={} device={} alpha={} eta={} learn={},{} seed={}",
                       options.sweeps, static_cast<int>(options.device),
                       fmt::join(options.alpha, ","), options.eta, options.learn_alpha,
                       options.learn_eta, options.seed);
  }
  return fmt::format(
      "passes={} chunksize={} iterations={} gamma-threshold={} decay={} offset={} "
      "alpha={} eta={} learn={},{} seed={} schedule={}",
      options.passes, options.chunksize, options.iterations, options.gamma_threshold, options.decay,
      options.offset, fmt::join(options.alpha, ","), options.eta, options.learn_alpha,
      options.learn_eta, options.seed, static_cast<int>(options.schedule));
}

}  // namespace latent::lda
