// Draws targets in proportion to the square root of their counts, as fastText does.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/simd/rounding.h"

namespace latent::fasttext {

// fastText fills a table of ten million slots. Keeping where each target's slots end, and the
// target of every few slots, gives the same draws without the cache misses.
class NegativeSampler {
 public:
  explicit NegativeSampler(std::span<const formats::CountedToken> targets) {
    constexpr float kSlots = 1e7F;
    float total = 0;
    for (const formats::CountedToken& target : targets) {
      total = static_cast<float>(total + std::sqrt(target.count));
    }
    uint32_t end = 0;
    for (const formats::CountedToken& target : targets) {
      const auto weight = static_cast<float>(std::sqrt(target.count));
      ends_.push_back(end += static_cast<uint32_t>(std::ceil(weight * kSlots / total)));
      firsts_.resize(simd::DivideUp(end, kStride), ends_.size() - 1);
    }
  }

  // There must be a target other than `except`.
  template <class Random>
  uint32_t Draw(uint32_t except, Random& random) const {
    while (true) {
      const uint32_t slot = random.Below(ends_.back());
      uint32_t target = firsts_[slot / kStride];
      while (ends_[target] <= slot) ++target;
      if (target != except) return target;
    }
  }

 private:
  static constexpr uint32_t kStride = 256;

  std::vector<uint32_t> ends_;
  std::vector<uint32_t> firsts_;
};

}  // namespace latent::fasttext
