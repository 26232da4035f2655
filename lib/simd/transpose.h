// Transposes a small matrix of doubles.
#pragma once

#include <cstddef>

namespace latent::simd {

// Sets to[column * to_stride + row] to the double at row * from_stride + column of `from`, which
// need not be aligned.
void Transpose(const char* from, size_t from_stride, size_t rows, size_t columns, double* to,
               size_t to_stride);

}  // namespace latent::simd
