// The arithmetic that makes decoding exact.
//
// A score is a log probability in units of 2^-40, rounded once to a whole number. Whole numbers add
// and compare without error in any order, so the result cannot depend on how the work is divided.
// Kernels hold scores in doubles while those are exact, and otherwise in 128-bit integers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace latent::hmm {

using Symbol = uint32_t;
using State = uint32_t;

inline constexpr double kScoreScale = 0x1p40;
inline constexpr double kImpossible = -std::numeric_limits<double>::infinity();

// A double is exact up to 2^53. Half of that is allowed for the gap between the best state and the
// worst, and half for the fall of both between two shifts of the best to zero.
inline constexpr double kWidestGap = 0x1p52;

// A step costs less than 2^51, so 2^64 of them come nowhere near kWideImpossible.
using WideScore = __int128;
inline constexpr WideScore kWideImpossible = -(WideScore{1} << 126);

inline WideScore Widen(double score) {
  return score == kImpossible ? kWideImpossible : static_cast<int64_t>(score);
}

// For each state, the score of the best path that ends in it, shifted so that the highest is 0.
// It is all that the symbols so far mean for those to come. Before the first symbol it is empty.
using Scores = std::vector<WideScore>;

// The lowest of the states whose score is highest.
inline State BestState(const Scores& scores) {
  return std::max_element(scores.begin(), scores.end()) - scores.begin();
}

}  // namespace latent::hmm
