#include "lib/lda/options.h"

#include <algorithm>

namespace latent::lda {
namespace {

// Topics improve with the number of updates, and need a few dozen to part at all.
constexpr uint64_t kFewestUpdates = 32;
constexpr uint64_t kEnoughUpdates = 320;

uint64_t DivideUp(uint64_t dividend, uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

uint32_t DefaultChunksize(uint64_t documents, uint32_t passes) {
  constexpr uint64_t kSmallest = 128;
  constexpr uint64_t kLargest = 2000;
  const uint64_t usual = std::clamp(DivideUp(documents, kFewestUpdates), kSmallest, kLargest);
  return passes == 0 ? usual : std::min(usual, DivideUp(documents * passes, kFewestUpdates));
}

}  // namespace

TrainOptions WithDefaults(TrainOptions options, uint64_t documents) {
  if (options.chunksize == 0) options.chunksize = DefaultChunksize(documents, options.passes);
  if (options.passes == 0) {
    options.passes = DivideUp(kEnoughUpdates, BatchesPerPass(options, documents));
  }
  // However many topics there are, the prior weighs no more than five tokens of a document.
  if (options.alpha == 0) options.alpha = std::min(0.1, 5.0 / options.topics);
  return options;
}

uint64_t BatchesPerPass(const TrainOptions& options, uint64_t documents) {
  return DivideUp(documents, options.chunksize);
}

}  // namespace latent::lda
