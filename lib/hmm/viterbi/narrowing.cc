#include "lib/hmm/viterbi/narrowing.h"

#include <algorithm>

namespace latent::hmm {
namespace {

constexpr int64_t kExactRange = int64_t{1} << 53;

}  // namespace

// Usually all states lie in half of the range, which leaves the other half for the reach.
size_t Narrowing::Narrow(const Scores& scores, int64_t worst_step, double* row) {
  constexpr int64_t kHalf = kExactRange / 2;
  const WideScore best = BestScore(scores);
  for (State state = 0; state < model_.states; ++state) {
    if (scores[state] == kWideImpossible) {
      row[state] = kImpossible;
    } else if (const WideScore narrow = scores[state] - best; narrow >= -kHalf) {
      row[state] = static_cast<double>(static_cast<int64_t>(narrow));
    } else {
      return NarrowGaps(scores, worst_step, row);
    }
  }
  clusters_.assign(1, {0, best});
  return kHalf / worst_step;
}

void Narrowing::Widen(const double* row, Scores& scores) const {
  for (State state = 0; state < model_.states; ++state) {
    const double score = row[state];
    const auto below =
        std::partition_point(clusters_.begin() + 1, clusters_.end(),
                             [score](const Cluster& cluster) { return cluster.highest >= score; });
    scores[state] =
        score == kImpossible ? kWideImpossible : below[-1].offset + static_cast<int64_t>(score);
  }
}

size_t Narrowing::NarrowGaps(const Scores& scores, int64_t worst_step, double* row) {
  ranking_.clear();
  for (State state = 0; state < model_.states; ++state) {
    row[state] = kImpossible;
    if (scores[state] != kWideImpossible) ranking_.push_back(state);
  }
  std::ranges::sort(ranking_, [&](State a, State b) { return scores[a] > scores[b]; });

  constexpr size_t kEdgesPerState = 32;  // Ranking a state takes as long as following so many.
  const size_t fewest_steps = 1 + kEdgesPerState * ranking_.size() / model_.edges.size();
  int64_t reach = kExactRange / 4;
  while (!Fits(scores, reach)) reach /= 2;
  const size_t steps = reach / worst_step;
  if (steps < fewest_steps) return 0;

  clusters_.assign(1, {0, scores[ranking_.front()]});
  int64_t narrow = 0;
  for (const State state : ranking_) {
    const int64_t floor = narrow - reach - 1;
    if (scores[state] - clusters_.back().offset <= floor) {
      clusters_.push_back({static_cast<double>(floor), scores[state] - floor});
    }
    narrow = static_cast<int64_t>(scores[state] - clusters_.back().offset);
    row[state] = static_cast<double>(narrow);
  }
  return steps;
}

bool Narrowing::Fits(const Scores& scores, int64_t reach) const {
  WideScore range = reach;
  for (size_t i = 1; i < ranking_.size(); ++i) {
    range += std::min<WideScore>(scores[ranking_[i - 1]] - scores[ranking_[i]], reach + 1);
  }
  return range <= kExactRange;
}

}  // namespace latent::hmm
