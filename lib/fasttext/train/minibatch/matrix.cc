#include "lib/fasttext/train/minibatch/matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "lib/fasttext/train/minibatch/kernels.h"
#include "lib/simd/random.h"
#include "lib/simd/rounding.h"

namespace latent::fasttext::minibatch {
namespace {

// fastText's rows start at a third of this or less, and waste their first epoch on growing. All
// have the same length, so that pruning can still tell by it which rows have learnt most.
constexpr double kStartLength = 0.2;

size_t RowsPerTask(size_t width) { return simd::DivideUp(512 << 10, width); }

}  // namespace

size_t PaddedWidth(size_t dim) { return simd::RoundUp(dim, kRowAlignment); }

void Randomize(MutableRows matrix, size_t rows, size_t dim, uint64_t seed,
               parallel::ThreadPool& pool) {
  const simd::Random random = simd::Random(seed).Fork(0);
  const size_t count = std::min(dim, matrix.dim);
  const auto size = static_cast<float>(kStartLength / std::sqrt(dim));
  pool.ForRanges(rows, RowsPerTask(matrix.dim), [&](size_t row) {
    RandomizeRow({matrix[row], matrix.dim}, count, size, random.At(row));
  });
}

// Rows move towards the front, in rounds that write only where earlier rounds have read.
void DropPadding(MutableRows matrix, size_t rows, size_t dim, parallel::ThreadPool& pool) {
  for (size_t first = 0, end = 0; first < rows && dim < matrix.dim; first = end) {
    end = std::clamp(first * matrix.dim / dim, first + 1, rows);
    pool.ForRanges(end - first, RowsPerTask(dim) / 8 + 1, [&](size_t i) {
      std::memmove(matrix.data + (first + i) * dim, matrix[first + i], dim * sizeof(float));
    });
  }
}

}  // namespace latent::fasttext::minibatch
