#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "lib/simd/aligned_array.h"
#include "lib/simd/random.h"
#include "tests/support/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/lib/lda/gibbs/categorical_test.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

#include "lib/lda/gibbs/categorical-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::lda::gibbs::HWY_NAMESPACE {

size_t Spin(const simd::AlignedArray<float>& weights, size_t size, float uniform) {
  simd::AlignedArray<float> scratch(weights.size());
  const Categorical distribution(size, scratch.data(),
                                 [&](size_t /*distribution*/, size_t i, FloatVector sums) HWY_ATTR {
                                   return hn::Add(sums, hn::Load(Floats(), &weights[i]));
                                 });
  return distribution.Draw({uniform})[0];
}

}  // namespace latent::lda::gibbs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::lda::gibbs {
namespace {

HWY_EXPORT(Spin);

// Most are zero, and the others differ by many powers of ten.
simd::AlignedArray<float> Weights(size_t size, simd::Random& random) {
  simd::AlignedArray<float> weights(simd::RoundUp(size, simd::kMaxFloatLanes));
  for (size_t i = 0; i <= size / 3; ++i) {
    weights[random.Below(size)] = std::pow(1e-9F, random.Uniform());
  }
  return weights;
}

TEST(CategoricalTest, TheExtremeDrawsLandOnAWeight) {
  test::ForEachTarget([] {
    simd::Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
      for (const size_t size : {1, 7, 33}) {
        const simd::AlignedArray<float> weights = Weights(size, random);
        for (const float uniform : {0.0F, 0x1p-24F, 1 - 0x1p-24F, 1.0F}) {
          const size_t index = HWY_DYNAMIC_DISPATCH(Spin)(weights, size, uniform);
          ASSERT_LT(index, size);
          ASSERT_GT(weights[index], 0);
        }
      }
    }
  });
}

TEST(CategoricalTest, EachIndexGetsItsShareOfEvenlySpacedPoints) {
  test::ForEachTarget([] {
    constexpr int kPoints = 5000;
    simd::Random random(2);
    for (const size_t size : {1, 7, 33, 101}) {
      const simd::AlignedArray<float> weights = Weights(size, random);
      std::vector<int> hits(size);
      double total = 0;
      for (const float weight : weights) total += weight;
      for (int i = 0; i < kPoints; ++i) {
        ++hits.at(HWY_DYNAMIC_DISPATCH(Spin)(weights, size, (i + 0.5F) / kPoints));
      }
      for (size_t i = 0; i < size; ++i) EXPECT_NEAR(hits[i], kPoints * weights[i] / total, 1.01);
    }
  });
}

}  // namespace
}  // namespace latent::lda::gibbs
#endif
