// The arithmetic that makes decoding exact.
//
// A score is a log probability in units of 2^-40, rounded once to a whole number. Whole numbers add
// and compare without error in any order, so the result cannot depend on how the work is divided.
// Scores pass from block to block as 128-bit integers, and kernels hold them in narrower types.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "lib/hmm/states.h"

namespace latent::hmm {

inline constexpr double kScoreScale = 0x1p40;
inline constexpr double kImpossible = -std::numeric_limits<double>::infinity();

inline double ToScore(double probability) {
  return probability == 0 ? kImpossible : std::round(std::log(probability) * kScoreScale);
}

// A density counts as at most this many nats below the best of its frame, so its score fits 64
// bits.
inline constexpr double kLowestFloor = -0x1p22;

// A step costs less than 2^81, so 2^44 of the very worst do not reach kWideImpossible.
using WideScore = __int128;
inline constexpr WideScore kWideImpossible = -(WideScore{1} << 126);

inline WideScore Widen(double score) {
  return score == kImpossible ? kWideImpossible : static_cast<int64_t>(score);
}

inline double LogProbability(WideScore score) { return static_cast<double>(score) / kScoreScale; }

// For each state, the score of the best path that ends in it. That is all that the symbols so far
// mean for those to come, and adding the same number to every score changes no path.
using Scores = std::vector<WideScore>;

inline void Shift(Scores& scores, WideScore amount) {
  for (WideScore& score : scores) {
    if (score != kWideImpossible) score += amount;
  }
}

// The lowest of the states whose score is highest.
inline State BestState(const Scores& scores) {
  return std::max_element(scores.begin(), scores.end()) - scores.begin();
}

inline WideScore BestScore(const Scores& scores) { return scores[BestState(scores)]; }

}  // namespace latent::hmm
