#include "lib/simd/transpose.h"

#include <gtest/gtest.h>

#include <numeric>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "tests/support/targets.h"

namespace latent {
namespace {

TEST(Transpose, MovesEveryCellAndNoOther) {
  constexpr size_t kStride = 13;
  std::vector<double> matrix(kStride * kStride);
  std::iota(matrix.begin(), matrix.end(), 1.0);
  const std::string unaligned = '.' + std::string(formats::AsBytes(std::span(matrix)));
  test::ForEachTarget([&] {
    for (size_t shape = 0; shape < matrix.size(); ++shape) {
      const size_t rows = shape / kStride;
      const size_t columns = shape % kStride;
      std::vector<double> expected(matrix.size() + kStride);
      std::vector<double> moved = expected;
      for (size_t row = 0; row < rows; ++row) {
        for (size_t column = 0; column < columns; ++column)
          expected[column * (kStride + 1) + row] = matrix[row * kStride + column];
      }
      simd::Transpose(&unaligned[1], kStride, rows, columns, moved.data(), kStride + 1);
      ASSERT_EQ(moved, expected) << rows << " by " << columns;
    }
  });
}

}  // namespace
}  // namespace latent
