// How far a score on the fast path may lie from fastText's. docs/methods.md has the measurements.
//
// The two paths add the same rows in different orders. Each addition rounds by a fraction of the
// running sum, so after m_r additions of each row r a component is off by about
//     epsilon * (size of the rows) * sqrt(sum of m_r squared):
// errors of different rows are independent, but a row that repeats is rounded the same way again.
// A dot product weighs those errors by its output row, and adds one rounding for each dimension.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <numeric>
#include <span>

namespace latent::fasttext {

// A text longer than this is always scored exactly. Its running sums grow so large that small
// rows are swallowed whole, which the estimate above does not describe.
inline constexpr size_t kMaxFastPathBytes = 64 << 10;

// A fast probability is used only if it is this close. Printing six digits takes up the rest of
// the 2e-5 that is promised.
inline constexpr float kProbabilityTolerance = 1.8e-5F;

// Labels get the whole margin, three times the largest error measured. Probabilities, for which
// caution costs far more lines, get this share of it.
inline constexpr float kProbabilityShareOfMargin = 0.5F;

// What the margin needs to know about a sum of rows. It follows the sum in memory and holds only
// floats that add up, so adding two sums adds their statistics too.
struct RoundingStats {
  static constexpr size_t kFloats = 16;

  float rows;
  float magnitude;            // Over the words of the sum, the largest component of each.
  float sketch[kFloats - 2];  // A count sketch of the row numbers (Charikar et al., 2002).

  static RoundingStats& After(float* sum, size_t dim) {
    return *reinterpret_cast<RoundingStats*>(sum + dim);
  }

  void Count(std::span<const uint32_t> ids) {
    rows += static_cast<float>(ids.size());
    for (const uint32_t id : ids) {
      const uint32_t hash = id * 0x9E3779B1;
      const auto sign = static_cast<int>(hash >> 14 & 2) - 1;
      sketch[(hash >> 16) * std::size(sketch) >> 16] += static_cast<float>(sign);
    }
  }

  // The scale of the rounding errors in the mean of the rows. It is never zero.
  float Noise(size_t dim) const {
    const float squared_repeats =
        std::max(rows, std::inner_product(std::begin(sketch), std::end(sketch), sketch, 0.0F));
    return magnitude / std::max(rows, 1.0F) * std::sqrt(squared_repeats + static_cast<float>(dim)) +
           std::numeric_limits<float>::min();
  }
};

class ScoreMargin {
 public:
  // `row_norm` is the Euclidean norm of the output row, or a bound on it.
  ScoreMargin(float noise, float row_norm, size_t dim)
      : fixed_(kFromRows * noise * row_norm),
        proportional_(noise == 0 ? 0 : kFromDot * std::sqrt(static_cast<float>(dim))) {}

  float operator()(float score) const { return fixed_ + proportional_ * std::abs(score); }

 private:
  static constexpr float kFromRows = 0x1p-22F;
  static constexpr float kFromDot = 0x1p-23F;

  float fixed_;
  float proportional_;
};

}  // namespace latent::fasttext
