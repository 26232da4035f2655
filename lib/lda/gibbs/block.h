// What a kernel is given to sample one block of a Grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/lda/gibbs/sampler.h"
#include "lib/simd/random.h"

namespace latent::lda::gibbs {

struct Block {
  std::span<const Token> tokens;
  Topic* topics;
  int64_t* totals;  // The block's own copy, without the changes in the round's other blocks.
  simd::Random random;
};

// The priors as the kernels want them.
struct Smoothing {
  float InverseTotal(int64_t total) const { return 1 / (static_cast<float>(total) + eta_sum); }

  uint32_t topics;
  const float* alpha;  // Aligned, and followed by kAlphaPadding zeros.
  float eta;
  float eta_sum;  // The sum of eta over the terms.
  // Whether draws use the totals as the round began. A block cannot see the others' changes, so
  // following its own would cost two divisions a token for next to nothing.
  bool totals_lag;
};

inline constexpr size_t kAlphaPadding = 256;

// A longer block is cut into walks that one thread takes together, so that each fills the others'
// waits. A draw then misses the other walks' tokens of that step, should they share its term.
inline constexpr size_t kMinTokensToCut = 256;

}  // namespace latent::lda::gibbs
