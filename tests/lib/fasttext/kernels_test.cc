// Each kernel against a plain loop, on every target, with odd sizes and offsets.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "formats/bytes.h"
#include "formats/fasttext/compact_model.h"
#include "lib/fasttext/quantize/centroid_kernel.h"
#include "lib/fasttext/row_kernels.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/simd/aligned_array.h"
#include "tests/support/targets.h"

namespace latent::fasttext {
namespace {

using Floats = std::vector<float>;

constexpr uint32_t kRows = 37;

float Decode(formats::RowType type, const char* row, size_t j) {
  if (type == formats::RowType::kInt8) {
    float scale = 0;
    std::memcpy(&scale, row, sizeof scale);
    return scale * static_cast<int8_t>(row[sizeof scale + j]);
  }
  uint16_t half = 0;
  std::memcpy(&half, row + j * sizeof half, sizeof half);
  const int exponent = half >> 10 & 31;
  const float magnitude =
      std::ldexp((half & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return half >> 15 != 0 ? -magnitude : magnitude;
}

class FastTextKernels : public testing::TestWithParam<size_t> {
 protected:
  FastTextKernels() {
    for (uint32_t& id : ids) id = random() % kRows;
  }

  Floats RandomFloats(size_t count, float spread = 1) {
    Floats values(count);
    for (float& value : values) value = std::normal_distribution<float>(0, spread)(random);
    return values;
  }

  // The matrix at an odd address, as it is in a mapped model.
  RowView Unaligned() {
    bytes = "x" + std::string(formats::AsBytes(std::span(matrix)));
    return {bytes.data() + 1, dim * sizeof(float), dim};
  }

  // For dot products of our random vectors.
  auto WithinRoundingOf(const Floats& expected) const {
    return testing::Pointwise(testing::FloatNear(1e-6F * dim), expected);
  }

  // `values` are the floats that `rows` stand for.
  void ExpectListsAreSummed(const RowView& rows, const Floats& values) const {
    const std::vector<uint32_t> ends = {7, 7, static_cast<uint32_t>(ids.size())};
    Floats expected(3 * (dim + 2));
    Floats norms(3);
    for (size_t i = 0; i < ids.size(); ++i) {
      const float* row = &values[ids[i] * dim];
      const size_t list = i < 7 ? 0 : 2;
      for (size_t j = 0; j < dim; ++j) expected[list * (dim + 2) + j] += row[j];
      norms[list] += std::sqrt(Dot(row, row, dim));
    }
    test::ForEachTarget([&] {
      Floats sums(expected.size());
      Floats magnitudes(3, -1);
      SumRowLists(rows, {ids, ends}, {sums.data(), dim + 2}, magnitudes.data());
      EXPECT_THAT(sums, testing::Pointwise(testing::FloatNear(3e-5F), expected));
      for (size_t list = 0; list < 3; ++list) {
        EXPECT_GE(magnitudes[list], 0.999F * norms[list]);
        EXPECT_LE(magnitudes[list], 5 * norms[list]);
      }
    });
  }

  std::mt19937 random{7};
  const size_t dim = GetParam();
  Floats matrix = RandomFloats(kRows * dim);
  const Floats hidden = RandomFloats(dim);
  std::vector<uint32_t> ids = std::vector<uint32_t>(103);  // With repeats, some adjacent.
  std::string bytes;
};
INSTANTIATE_TEST_SUITE_P(Dim, FastTextKernels, testing::Values(1, 3, 16, 23, 100, 375));

TEST_P(FastTextKernels, AddRows) {
  Floats sum = hidden;
  std::vector<double> precise(dim);
  for (const uint32_t id : ids) {
    for (size_t j = 0; j < dim; ++j) {
      sum[j] += matrix[id * dim + j];
      precise[j] += matrix[id * dim + j];
    }
  }
  test::ForEachTarget([&] {
    Floats actual = hidden;
    AddRows(Unaligned(), ids, actual.data());
    EXPECT_EQ(actual, sum);
    std::vector<double> in_double(dim);
    AddRows(Unaligned(), ids, in_double.data());
    EXPECT_EQ(in_double, precise);
  });
}

TEST_P(FastTextKernels, SumRowLists) { ExpectListsAreSummed(Unaligned(), matrix); }

TEST_P(FastTextKernels, ProjectRows) {
  const Floats weights = RandomFloats(2 * dim);
  Floats expected;
  for (const uint32_t id : ids) {
    const float* row = &matrix[id * dim];
    expected.insert(expected.end(), {std::sqrt(Dot(row, row, dim)), Dot(row, weights.data(), dim),
                                     Dot(row, &weights[dim], dim)});
  }
  test::ForEachTarget([&] {
    Floats products(expected.size());
    ProjectRows(Unaligned(), ids, weights, {products.data(), 3});
    EXPECT_THAT(products, WithinRoundingOf(expected));
  });
}

TEST_P(FastTextKernels, CompactRowsAreCloseAndSumInOrder) {
  matrix[0] = 3e-6F;  // Subnormal as a half.
  for (const auto type : {formats::RowType::kHalf, formats::RowType::kInt8}) {
    const size_t stride = formats::RowBytes(type, dim);
    bytes.resize(kRows * stride);
    Floats decoded;
    for (size_t row = 0; row < kRows; ++row) {
      const std::span<const float> values(&matrix[row * dim], dim);
      ASSERT_TRUE(formats::EncodeCompactRow(type, values, &bytes[row * stride]));
      for (size_t j = 0; j < dim; ++j) {
        decoded.push_back(Decode(type, &bytes[row * stride], j));
        const float half_step =
            type == formats::RowType::kHalf
                ? std::max(std::abs(values[j]) * 0x1p-11F, 0x1p-25F)
                : std::abs(std::ranges::max(values, {}, [](float x) { return std::abs(x); })) / 253;
        EXPECT_NEAR(decoded.back(), values[j], half_step);
      }
    }
    Floats expected(dim);
    for (const uint32_t id : ids) {
      for (size_t j = 0; j < dim; ++j) expected[j] += decoded[id * dim + j];
    }
    test::ForEachTarget([&] {
      Floats actual(dim);
      AddRows({bytes.data(), stride, dim, type}, ids, actual.data());
      EXPECT_EQ(actual, expected);
    });
    ExpectListsAreSummed({bytes.data(), stride, dim, type}, decoded);
    EXPECT_FALSE(formats::EncodeCompactRow(type, Floats(dim, NAN), bytes.data()));
  }
}

TEST_P(FastTextKernels, UpdateRows) {
  const Floats rates = RandomFloats(ids.size());
  Floats expected = matrix;
  Floats gradient(dim);
  for (size_t i = 0; i < ids.size(); ++i) {
    for (size_t j = 0; j < dim; ++j) {
      gradient[j] += rates[i] * expected[ids[i] * dim + j];
      expected[ids[i] * dim + j] += rates[i] * hidden[j];
    }
  }
  for (float& value : gradient) value *= 0.3F;
  for (const uint32_t id : ids) {
    for (size_t j = 0; j < dim; ++j) expected[id * dim + j] += gradient[j];
  }
  test::ForEachTarget([&] {
    Floats actual = matrix;
    Floats actual_gradient(dim);
    StepRows(ids, rates.data(), hidden.data(), {actual.data(), dim}, actual_gradient.data());
    Scale(actual_gradient, 0.3F);
    AddToRows(actual_gradient.data(), ids, {actual.data(), dim});
    EXPECT_EQ(actual_gradient, gradient);
    EXPECT_EQ(actual, expected);
  });
}

TEST_P(FastTextKernels, DotRows) {
  Floats expected(ids.size());
  for (size_t i = 0; i < ids.size(); ++i)
    expected[i] = Dot(&matrix[ids[i] * dim], hidden.data(), dim);
  test::ForEachTarget([&] {
    Floats actual(ids.size());
    DotRows({matrix.data(), dim}, ids, hidden.data(), actual.data(), Rounding::kFastText);
    EXPECT_EQ(actual, expected);
    actual.assign(ids.size(), NAN);
    DotRows({matrix.data(), dim}, ids, hidden.data(), actual.data(), Rounding::kQuickest);
    EXPECT_THAT(actual, WithinRoundingOf(expected));
  });
}

TEST_P(FastTextKernels, ScoreLines) {
  constexpr size_t kLines = 15;
  constexpr size_t kLabels = 85;  // Four panels that are scored together, and two more.
  constexpr size_t kPadded = simd::RoundUp(kLabels, kPanelWidth);
  matrix = RandomFloats(kLabels * dim);
  Floats lines = RandomFloats(kLines * dim);
  Floats panels(kPadded * dim);
  Floats expected(kLines * kPadded);
  for (size_t row = 0; row < kLabels; ++row) {
    for (size_t j = 0; j < dim; ++j) panels[PanelIndex(row, j, dim)] = matrix[row * dim + j];
    for (size_t line = 0; line < kLines; ++line) {
      expected[line * kPadded + row] = Dot(&matrix[row * dim], &lines[line * dim], dim);
    }
  }
  test::ForEachTarget([&] {
    for (const size_t count : {size_t{1}, size_t{5}, size_t{7}, kLines}) {
      const Floats some(expected.begin(), expected.begin() + count * kPadded);
      const RowView view = MutableRows{lines.data(), dim}.view();
      Floats actual(some.size(), NAN);
      ScoreLines(panels.data(), view, count, {actual.data(), kPadded}, Rounding::kFastText);
      EXPECT_EQ(actual, some);
      actual.assign(some.size(), NAN);
      ScoreLines(panels.data(), view, count, {actual.data(), kPadded}, Rounding::kQuickest);
      EXPECT_THAT(actual, WithinRoundingOf(some));
    }
  });
}

TEST_P(FastTextKernels, NearestCentroidsWithTiesToTheFirst) {
  constexpr size_t kPoints = 101;
  constexpr size_t kStride = simd::RoundUp(kPoints, kPointsAtOnce);
  const Floats points = RandomFloats(dim * kStride);
  Floats centroids = RandomFloats(256 * dim);
  std::copy_n(centroids.begin(), 100 * dim, centroids.begin() + 156 * dim);
  std::vector<uint8_t> expected;
  for (size_t point = 0; point < kPoints; ++point) {
    Floats distances(256);
    for (size_t i = 0; i < centroids.size(); ++i) {
      const float gap = points[i % dim * kStride + point] - centroids[i];
      distances[i / dim] += gap * gap;
    }
    expected.push_back(std::min_element(distances.begin(), distances.end()) - distances.begin());
  }
  test::ForEachTarget([&] {
    std::vector<uint8_t> codes(kPoints);
    FindNearestCentroids(points.data(), kStride, dim, centroids.data(), codes);
    EXPECT_EQ(codes, expected);
  });
}

TEST_P(FastTextKernels, Searches) {
  const float largest = std::ranges::max(matrix);
  test::ForEachTarget([&] {
    EXPECT_EQ(Largest(matrix), largest);
    for (size_t start = 0; start <= matrix.size(); ++start) {
      const auto next =
          std::find_if(matrix.begin() + start, matrix.end(), [](float x) { return x >= 2; });
      ASSERT_EQ(FindAtLeast(matrix, start, 2), next - matrix.begin());
    }
  });
}

TEST_P(FastTextKernels, SoftmaxRoundsLikeTheLibraryDownToSubnormals) {
  for (const float spread : {0.1F, 4.0F, 40.0F}) {
    const Floats scores = RandomFloats(dim * 2001, spread);
    const float top = *std::max_element(scores.begin(), scores.end());
    Floats expected = scores;
    for (float& value : expected) value = static_cast<float>(std::exp(double{value - top}));
    const float total = std::accumulate(expected.begin(), expected.end(), 0.0F);
    for (float& value : expected) value /= total;
    test::ForEachTarget([&] {
      Floats actual = scores;
      EXPECT_TRUE(Softmax(actual, Rounding::kFastText));
      EXPECT_TRUE(actual == expected);
      actual = scores;
      EXPECT_TRUE(Softmax(actual, Rounding::kQuickest));
      EXPECT_TRUE(std::ranges::equal(actual, expected, [](float quick, float exact) {
        return std::abs(quick - exact) <= 1e-3F * exact + 1e-30F;
      }));
    });
  }
}

TEST_P(FastTextKernels, QuickSoftmaxIsWithinWhatTheMarginAllows) {
  Floats scores = RandomFloats(dim * 201, 20);
  for (float& score : scores) score = -std::min(std::abs(score), 70.0F);
  scores[0] = 0;
  std::vector<double> exact(scores.begin(), scores.end());
  for (double& value : exact) value = std::exp(value);
  const double total = std::accumulate(exact.begin(), exact.end(), 0.0);
  test::ForEachTarget([&] {
    Floats actual = scores;
    EXPECT_TRUE(Softmax(actual, Rounding::kQuickest));
    for (size_t i = 0; i < exact.size(); ++i)
      ASSERT_NEAR(actual[i] * total / exact[i], 1, 6e-7) << i;
  });
}

TEST_P(FastTextKernels, SoftmaxRefusesWhatIsNotANumber) {
  test::ForEachTarget([&] {
    for (const float bad : {NAN, INFINITY}) {
      for (const Rounding rounding : {Rounding::kFastText, Rounding::kQuickest}) {
        Floats scores = matrix;
        scores[dim] = bad;
        EXPECT_FALSE(Softmax(scores, rounding));
      }
    }
  });
}

}  // namespace
}  // namespace latent::fasttext
