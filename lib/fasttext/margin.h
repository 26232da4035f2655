// How far a score on the fast path may lie from fastText's. docs/classify.md has the measurements.
//
// The two paths add the same rows in different orders. Each addition rounds by a fraction of the
// running sum, so after m_r additions of each row r a component is off by about
//     epsilon * (size of the rows) * sqrt(sum of m_r squared):
// errors of different rows are independent, but a row that repeats is rounded the same way again.
// A dot product weighs those errors by its output row, and adds one rounding for each dimension.
#pragma once

#include <cmath>
#include <cstddef>

namespace latent::fasttext {

// A text longer than this is always scored exactly. Its running sums grow so large that small
// rows are swallowed whole, which the estimate above does not describe.
inline constexpr size_t kLongestFastText = 64 << 10;

// A fast probability is used only if it is this close. Printing six digits takes up the rest of
// the 2e-5 that is promised.
inline constexpr float kProbabilityTolerance = 1.8e-5F;

// `magnitude` is the sum over a text's words of the largest component of each, divided by the
// number of rows; `squared_repeats` is the sum of m_r squared.
inline float EncodingNoise(float magnitude, float squared_repeats, size_t dim) {
  return magnitude * std::sqrt(squared_repeats + static_cast<float>(dim));
}

class ScoreMargin {
 public:
  // `row_norm` is the Euclidean norm of the output row, or a bound on it.
  ScoreMargin(float noise, float row_norm, size_t dim)
      : fixed_(kFromRows * noise * row_norm),
        proportional_(noise == 0 ? 0 : kFromDot * std::sqrt(static_cast<float>(dim))) {}

  float operator()(float score) const { return fixed_ + proportional_ * std::abs(score); }

 private:
  static constexpr float kFromRows = 0x1p-24F;
  static constexpr float kFromDot = 0x1p-23F;

  float fixed_;
  float proportional_;
};

}  // namespace latent::fasttext
