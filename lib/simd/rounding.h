// Sizes that are rounded up to whole vectors, tasks or batches.
#pragma once

#include <cstddef>

namespace latent::simd {

constexpr size_t DivideUp(size_t count, size_t divisor) { return (count + divisor - 1) / divisor; }

constexpr size_t RoundUp(size_t count, size_t multiple) {
  return DivideUp(count, multiple) * multiple;
}

}  // namespace latent::simd
