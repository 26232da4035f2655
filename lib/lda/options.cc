#include "lib/lda/options.h"

#include <algorithm>

namespace latent::lda {

TrainOptions WithDefaults(TrainOptions options, uint64_t documents) {
  // Topics improve with the number of updates, so a small corpus gets small minibatches and many
  // passes, and a huge one a single pass.
  constexpr uint64_t kBatchesPerPass = 32;
  constexpr uint64_t kSmallestBatch = 64;
  constexpr uint64_t kLargestBatch = 2000;
  constexpr uint64_t kUpdates = 320;
  if (options.chunksize == 0) {
    options.chunksize = std::clamp((documents + kBatchesPerPass - 1) / kBatchesPerPass,
                                   kSmallestBatch, kLargestBatch);
  }
  if (options.passes == 0) {
    const uint64_t batches = BatchesPerPass(options, documents);
    options.passes = (kUpdates + batches - 1) / batches;
  }
  // However many topics there are, the prior weighs no more than five tokens of a document.
  if (options.alpha == 0) options.alpha = std::min(0.1, 5.0 / options.topics);
  return options;
}

}  // namespace latent::lda
