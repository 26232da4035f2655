#include "lib/lda/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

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
  constexpr uint64_t kSmallest = 128;
  constexpr uint64_t kLargest = 2000;
  const uint64_t usual = std::clamp(DivideUp(documents, kMinUpdates), kSmallest, kLargest);
  return passes == 0 ? usual : std::min(usual, DivideUp(documents * passes, kMinUpdates));
}

}  // namespace

TrainOptions WithDefaults(TrainOptions options, uint64_t documents) {
  if (documents == 0) throw std::runtime_error("no document has a word of the dictionary");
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

std::vector<float> AsymmetricAlpha(uint32_t topics) {
  std::vector<float> alpha(topics);
  for (uint32_t k = 0; k < topics; ++k) alpha[k] = 1 / (k + std::sqrt(topics));
  const double sum = std::accumulate(alpha.begin(), alpha.end(), 0.0);
  for (float& value : alpha) value /= sum;
  return alpha;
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
