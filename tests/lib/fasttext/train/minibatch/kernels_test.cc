#include "lib/fasttext/train/minibatch/kernels.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "lib/fasttext/score_kernels.h"
#include "lib/fasttext/train/minibatch/matrix.h"
#include "lib/simd/aligned_array.h"
#include "lib/simd/random.h"
#include "tests/support/targets.h"

namespace latent::fasttext::minibatch {
namespace {

using testing::FloatNear;
using testing::Pointwise;

constexpr std::array<size_t, 7> kWidths = {16, 32, 48, 112, 160, 256, 304};

struct Matrix {
  Matrix(size_t rows, size_t width, uint64_t seed)
      : values(rows * width), view{values.data(), width} {
    simd::Random random(seed);
    for (float& value : values) value = random.Uniform() - 0.5F;
  }

  std::vector<float> All() const { return {values.begin(), values.end()}; }

  simd::AlignedArray<float> values;
  MutableRows view;
};

std::vector<uint32_t> RandomIds(size_t count, uint32_t bound) {
  simd::Random random(count);
  std::vector<uint32_t> ids(count);
  for (uint32_t& id : ids) id = random.Below(bound);
  return ids;
}

TEST(MinibatchKernels, EveryRowIsInOneShareAndKeepsItsOrder) {
  test::ForEachTarget([] {
    for (const size_t shares : {1, 2, 7, 64}) {
      const std::vector<uint32_t> ids = RandomIds(1000 + shares, UINT32_MAX);
      size_t total = 0;
      for (size_t index = 0; index < shares; ++index) {
        const Share share(index, shares);
        std::vector<uint32_t> selected(ids.size() + kRowAlignment);
        selected.resize(SelectRows(ids, share, selected.data()));
        std::vector<uint32_t> expected = ids;
        std::erase_if(expected, [&](uint32_t id) { return !share.Has(id); });
        EXPECT_EQ(selected, expected);
        total += selected.size();
      }
      EXPECT_EQ(total, ids.size());
    }
  });
}

void ExpectPlainSumAndSpread(size_t width, size_t count) {
  const std::vector<uint32_t> ids = RandomIds(count + 3, 40);
  const Matrix weights(1, count, 1);
  const WeightedRows list{std::span(ids).first(count), count == 5 ? nullptr : weights.values.data(),
                          3};
  const Matrix rows(40, width, 2);
  const Matrix addend(1, width, 3);
  std::vector<float> expected_sum(width);
  std::vector<float> expected_rows = rows.All();
  for (size_t i = 0; i < count; ++i) {
    const float weight = list.weights != nullptr ? list.weights[i] : 1;
    for (size_t j = 0; j < width; ++j) {
      expected_sum[j] += weight * rows.view[ids[i]][j];
      expected_rows[ids[i] * width + j] += weight * addend.values[j];
    }
  }
  const Matrix sum(1, width, 4);
  SumRows(rows.view, list, sum.view.data);
  EXPECT_THAT(sum.All(), Pointwise(FloatNear(1e-5), expected_sum));
  SpreadRow(addend.view.data, list, rows.view);
  EXPECT_THAT(rows.All(), Pointwise(FloatNear(1e-5), expected_rows));
}

TEST(MinibatchKernels, SumAndSpreadAsPlainLoopsDo) {
  test::ForEachTarget([] {
    for (const size_t width : kWidths) {
      for (const size_t count : {0, 1, 5, 99}) ExpectPlainSumAndSpread(width, count);
    }
  });
}

TEST(MinibatchKernels, AScoreIsADotProductWhateverIsScoredWithIt) {
  test::ForEachTarget([] {
    for (const size_t width : kWidths) {
      const Matrix hidden(7, width, 1);
      const Matrix labels(48, width, 2);
      const Matrix scores(7, 48, 3);
      const Matrix alone(1, 48, 3);
      ScoreLabels(hidden.view, 7, labels.view, 0, 48, scores.view);
      for (size_t i = 0; i < 7; ++i) {
        const std::span<const float> row(hidden.view[i], width);
        EXPECT_NEAR(SquaredLength(row), Dot(row.data(), row.data(), width), 1e-4);
        ScoreLabels({hidden.view[i], width}, 1, labels.view, 0, 16, alone.view);
        ScoreLabels({hidden.view[i], width}, 1, labels.view, 16, 48, alone.view);
        for (size_t label = 0; label < 48; ++label) {
          ASSERT_NEAR(scores.view[i][label], Dot(row.data(), labels.view[label], width), 1e-4);
          ASSERT_EQ(scores.view[i][label], alone.values[label]);
        }
      }
    }
  });
}

TEST(MinibatchKernels, RouletteKeepsLargeErrorsAndTheMeanOfSmallOnes) {
  constexpr int kRounds = 20000;
  std::vector<float> errors(32);
  for (size_t i = 0; i < errors.size(); ++i) errors[i] = 0.01F * (static_cast<float>(i) - 16);
  test::ForEachTarget([&] {
    simd::Random random(1);
    std::vector<float> means(errors.size());
    std::vector<uint32_t> ids(errors.size());
    std::vector<float> survivors(errors.size());
    for (int round = 0; round < kRounds; ++round) {
      const size_t count = SampleErrors(errors, 0.1F, random.Next(), ids.data(), survivors.data());
      for (size_t i = 0; i < count; ++i) {
        ASSERT_EQ(std::abs(survivors[i]), std::max(std::abs(errors[ids[i]]), 0.1F));
        means[ids[i]] += survivors[i] / kRounds;
      }
    }
    EXPECT_THAT(means, Pointwise(FloatNear(0.0015), errors));
  });
}

TEST(MinibatchKernels, TheSigmoidIsTheLogisticFunction) {
  test::ForEachTarget([] {
    std::vector<float> scores = {-INFINITY, -1e9, 1e9, INFINITY};
    while (scores.size() < 160) scores.push_back(0.3F * (static_cast<float>(scores.size()) - 80));
    std::vector<float> expected = scores;
    for (float& value : expected) value = static_cast<float>(1 / (1 + std::exp(-double{value})));
    EXPECT_TRUE(Sigmoid(scores));
    EXPECT_THAT(scores, Pointwise(FloatNear(1e-6), expected));
    scores[77] = NAN;
    EXPECT_FALSE(Sigmoid(scores));
  });
}

TEST(MinibatchMatrix, RowsStartWithOneLengthAndTheSameOnEveryTarget) {
  parallel::ThreadPool pool(3);
  std::vector<float> first;
  test::ForEachTarget([&] {
    const Matrix matrix(500, 32, 1);
    Randomize(matrix.view, 500, 20, 7, pool);
    if (first.empty()) first = matrix.All();
    EXPECT_EQ(matrix.All(), first);
    EXPECT_NEAR(SquaredLength({matrix.view[499], 32}), 0.04, 1e-6);
    EXPECT_EQ(matrix.view[499][20], 0);
  });
  EXPECT_NEAR(std::accumulate(first.begin(), first.end(), 0.0) / first.size(), 0, 0.002);
}

TEST(MinibatchMatrix, DroppingThePaddingKeepsEveryRow) {
  constexpr size_t kRows = 30000;
  parallel::ThreadPool pool(3);
  for (const size_t dim : {1, 20, 31, 32}) {
    const Matrix matrix(kRows, 32, dim);
    const std::vector<float> before = matrix.All();
    DropPadding(matrix.view, kRows, dim, pool);
    for (size_t i = 0; i < kRows * dim; ++i)
      ASSERT_EQ(matrix.values[i], before[i / dim * 32 + i % dim]);
  }
}

}  // namespace
}  // namespace latent::fasttext::minibatch
