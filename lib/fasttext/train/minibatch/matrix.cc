#include "lib/fasttext/train/minibatch/matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>
#include <vector>

#include "lib/fasttext/train/minibatch/kernels.h"
#include "lib/simd/aligned_array.h"
#include "lib/simd/random.h"

namespace latent::fasttext::minibatch {
namespace {

// fastText's rows start at a third of this or less, and waste their first epoch on growing. All
// have the same length, so that pruning can still tell by it which rows have learnt most.
constexpr double kStartLength = 0.2;

size_t RowsPerTask(size_t width) { return simd::DivideUp(512 << 10, width); }

// Rows move towards the front, in rounds that write only where earlier rounds have read.
void DropPadding(MutableRows matrix, size_t rows, size_t dim, parallel::ThreadPool& pool) {
  for (size_t first = 0, end = 0; first < rows; first = end) {
    end = std::clamp(first * matrix.dim / dim, first + 1, rows);
    pool.ForRanges(end - first, RowsPerTask(dim) / 8 + 1, [&](size_t i) {
      std::memmove(matrix.data + (first + i) * dim, matrix[first + i], dim * sizeof(float));
    });
  }
}

// The subspace is that of the first vectors of the discrete cosine transform, which spread over all
// dimensions as quantizing needs. Rows move towards the back, in the same kind of rounds.
void LeaveSubspace(MutableRows matrix, size_t rows, size_t dim, parallel::ThreadPool& pool) {
  const size_t padded = PaddedWidth(dim);
  simd::AlignedArray<float> basis(matrix.dim * padded);
  for (size_t i = 0; i < matrix.dim; ++i) {
    for (size_t j = 0; j < dim; ++j) {
      const double angle = std::numbers::pi * (i + 0.5) * (j + 0.5) / dim;
      basis[i * padded + j] = static_cast<float>(std::sqrt(2.0 / dim) * std::cos(angle));
    }
  }
  std::vector<uint32_t> all(matrix.dim);
  std::iota(all.begin(), all.end(), 0);

  const size_t piece = RowsPerTask(dim);
  for (size_t end = rows, first = 0; end > 0; end = first) {
    first = std::min(simd::DivideUp(end * matrix.dim, dim), end - 1);
    pool.For(simd::DivideUp(end - first, piece), [&](size_t task, int /*worker*/) {
      simd::AlignedArray<float> sum(padded);
      for (size_t row = first + task * piece; row < std::min(first + (task + 1) * piece, end);
           ++row) {
        SumRows({basis.data(), padded}, {all, matrix[row]}, sum.data());
        std::copy_n(sum.data(), dim, matrix.data + row * dim);
      }
    });
  }
}

}  // namespace

size_t PaddedWidth(size_t dim) { return simd::RoundUp(dim, kRowAlignment); }

size_t SubspaceWidth(size_t dim, size_t labels) {
  const size_t width = PaddedWidth(2 * labels);
  return 2 * width <= dim ? width : PaddedWidth(dim);
}

void Randomize(MutableRows matrix, size_t rows, size_t dim, uint64_t seed,
               parallel::ThreadPool& pool) {
  const simd::Random random = simd::Random(seed).Fork(0);
  const size_t count = std::min(dim, matrix.dim);
  const auto size = static_cast<float>(kStartLength / std::sqrt(count));
  pool.ForRanges(rows, RowsPerTask(matrix.dim), [&](size_t row) {
    RandomizeRow({matrix[row], matrix.dim}, count, size, random.At(row));
  });
}

void Unpack(MutableRows matrix, size_t rows, size_t dim, parallel::ThreadPool& pool) {
  if (matrix.dim > dim) DropPadding(matrix, rows, dim, pool);
  if (matrix.dim < dim) LeaveSubspace(matrix, rows, dim, pool);
}

}  // namespace latent::fasttext::minibatch
