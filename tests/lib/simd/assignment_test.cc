#include "lib/simd/assignment.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "lib/simd/random.h"

namespace latent::simd {
namespace {

TEST(BestAssignmentTest, GainsAsMuchAsTheBestOfAllPermutations) {
  Random random(3);
  for (size_t trial = 0; trial < 300; ++trial) {
    const size_t size = 1 + trial % 6;
    std::vector<int64_t> gains(size * size);
    for (int64_t& gain : gains) gain = static_cast<int64_t>(random.Below(5));
    const auto sum = [&](const std::vector<uint32_t>& columns) {
      int64_t total = 0;
      for (size_t row = 0; row < size; ++row) total += gains[row * size + columns[row]];
      return total;
    };
    std::vector<uint32_t> columns(size);
    std::iota(columns.begin(), columns.end(), 0);
    int64_t best = sum(columns);
    while (std::ranges::next_permutation(columns).found) best = std::max(best, sum(columns));
    const std::vector<uint32_t> found = BestAssignment(gains, size);
    EXPECT_TRUE(std::ranges::is_permutation(found, columns));
    EXPECT_EQ(sum(found), best);
  }
}

}  // namespace
}  // namespace latent::simd
