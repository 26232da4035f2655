// The controls of training, and the defaults that depend on the corpus.
#pragma once

#include <cstdint>

namespace latent::lda {

// Priors within these keep the kernels inside the range of a float.
inline constexpr double kSmallestPrior = 1e-6;
inline constexpr double kLargestPrior = 1e6;

// A zero `passes`, `chunksize` or `alpha` asks WithDefaults to choose.
struct TrainOptions {
  uint32_t topics = 0;
  uint32_t passes = 0;
  uint32_t chunksize = 0;  // The most documents in a minibatch.
  int iterations = 5;      // The most sweeps over a document in one visit.
  double gamma_threshold = 0.001;
  double decay = 0.5;  // Update t, from 0, has the weight (offset + t) ^ -decay.
  double offset = 1;
  double alpha = 0;
  double eta = 0.02;
  uint64_t seed = 0;
};

TrainOptions WithDefaults(TrainOptions options, uint64_t documents);

uint64_t BatchesPerPass(const TrainOptions& options, uint64_t documents);

}  // namespace latent::lda
