#include "lib/fasttext/train/minibatch/learner.h"

#include <gmock/gmock.h>

#include "lib/fasttext/train/sequential/learner.h"
#include "tests/support/targets.h"

namespace latent::fasttext::minibatch {
namespace {

constexpr size_t kWidth = 32;
constexpr size_t kRows = 16;

struct Weights {
  Weights() {
    simd::Random random(1);
    for (float& value : values) value = 0.4F * (random.Uniform() - 0.5F);
  }

  MutableRows input() { return {values.data(), kWidth}; }
  MutableRows output() { return {&values[kRows * kWidth], kWidth}; }

  simd::AlignedArray<float> values{2 * kRows * kWidth};
};

// No error here is small enough for roulette, and no step large enough to be shortened.
TEST(MinibatchLearner, AStepIsTheSumOfFastTextsStepsFromTheSameWeights) {
  constexpr float kRate = 0.1F;
  const std::vector<std::vector<uint32_t>> rows = {{0, 3, 3, 9}, {3}, {15, 2, 0}};
  const std::vector<std::vector<uint32_t>> labels = {{2}, {0}, {2}};
  for (const formats::Loss loss :
       {formats::Loss::kSoftmax, formats::Loss::kOneVsAll, formats::Loss::kHierarchical}) {
    const formats::FastTextModel model{.settings = {.dim = kWidth, .loss = loss},
                                       .labels = {{"a", 5}, {"b", 3}, {"c", 1}}};
    const Weights start;
    std::vector<float> expected(start.values.begin(), start.values.end());
    std::vector<Example> batch;
    for (size_t i = 0; i < rows.size(); ++i) {
      batch.push_back({rows[i], labels[i]});
      Weights own;
      sequential::Learner(model, own.input(), own.output(), Random(0))
          .Learn(rows[i], labels[i], 0, kRate);
      for (size_t j = 0; j < expected.size(); ++j) expected[j] += own.values[j] - start.values[j];
    }
    test::ForEachTarget([&] {
      parallel::ThreadPool pool(3);
      Weights ours;
      Learner(model, Loss(model, model.labels), ours.input(), ours.output(), {4, 2}, pool)
          .Learn(batch, kRate, simd::Random(0));
      // fastText's sigmoid has steps of up to 1/128.
      EXPECT_THAT(std::vector(ours.values.begin(), ours.values.end()),
                  testing::Pointwise(
                      testing::FloatNear(loss == formats::Loss::kSoftmax ? 1e-6 : 4e-4), expected));
    });
  }
}

}  // namespace
}  // namespace latent::fasttext::minibatch
