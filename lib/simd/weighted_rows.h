// The inner loop of a product with a tall matrix whose rows are short.
#pragma once

#include <cstddef>
#include <span>

namespace latent::simd {

// Sets `sum` to the sum of weights[i] times row indices[i] of `rows`. Those lie end to end, with
// `width` floats each.
void SumWeightedRows(std::span<const int> indices, const float* weights, const float* rows,
                     size_t width, float* sum);

}  // namespace latent::simd
