#include "lib/simd/weighted_rows.h"

#include <gtest/gtest.h>

#include <vector>

#include "lib/simd/random.h"
#include "tests/support/targets.h"

namespace latent::simd {
namespace {

TEST(WeightedRowsTest, EqualsAPlainSumAtEveryWidthOnEveryTarget) {
  const std::vector<int> indices = {4, 0, 4, 2};
  const std::vector<float> weights = {0.5F, -1, 2, 3};
  test::ForEachTarget([&] {
    Random random(1);
    for (size_t width = 0; width < 180; ++width) {
      std::vector<float> rows(5 * width);
      for (float& value : rows) value = random.Uniform();
      std::vector<float> sum(width + 1, 99);
      SumWeightedRows(indices, weights.data(), rows.data(), width, sum.data());
      for (size_t k = 0; k < width; ++k)
        ASSERT_NEAR(sum[k], 2.5 * rows[4 * width + k] - rows[k] + 3 * rows[2 * width + k], 1e-5)
            << width;
      ASSERT_EQ(sum.back(), 99);
    }
  });
}

}  // namespace
}  // namespace latent::simd
