// The LaneTable of table.h.
#include <algorithm>

#include "lib/hmm/viterbi/table.h"
#include "lib/simd/rounding.h"

namespace latent::hmm {

std::optional<size_t> LaneTable::Fill(Scores& scores, const EmissionScores& emissions) {
  const std::span<const Symbol> symbols = emissions.rows;
  const size_t length = symbols.size() / kLanes;
  if (length == 0) return std::nullopt;
  predecessors_.resize(std::max(predecessors_.size(), symbols.size()));
  checkpoints_.resize(simd::DivideUp(length, model_.max_steps));

  Checkpoint entry;
  for (State state = 0; state < states_; ++state) entry.costs.of_state[state].fill(kNoCost);
  if (!SetFirstLane(scores, entry.costs)) return std::nullopt;
  if (!Run(symbols.data(), length, entry, false)) return std::nullopt;

  Checkpoint exit;
  for (State state = 0; state < states_; ++state) {
    const auto& ends = checkpoints_.back().costs.of_state[state];
    std::copy_n(ends.begin(), kLanes - 1, entry.costs.of_state[state].begin() + 1);
    exit.costs.of_state[state].fill(ends.back());
  }
  if (!Run(symbols.data(), length, entry, true)) return std::nullopt;

  // All lanes take the few symbols that are left over.
  const size_t done = length * kLanes;
  AdvanceLanes(model_, states_, symbols.data() + done, 0, symbols.size() - done, exit.costs,
               predecessors_.data() + done);
  if (!MoveToNoCost(1, exit)) return std::nullopt;

  WideScore best = BestScore(scores) - exit.fall;
  for (const Checkpoint& point : checkpoints_) best -= point.fall;
  for (State state = 0; state < states_; ++state) {
    const int64_t cost = exit.costs.of_state[state][0];
    scores[state] =
        cost == kImpossibleCost ? kWideImpossible : best - ((cost - kNoCost) >> kStateBits);
  }
  return symbols.size();
}

void LaneTable::TraceBack(size_t first_row, std::span<State> path) const {
  TracePredecessors(predecessors_.data() + first_row, path);
}

bool LaneTable::SetFirstLane(const Scores& scores, LaneCosts& costs) const {
  const WideScore best = BestScore(scores);
  for (State state = 0; state < states_; ++state) {
    int64_t& cost = costs.of_state[state][0];
    if (scores[state] == kWideImpossible) {
      cost = kImpossibleCost;
    } else if (const WideScore gap = best - scores[state]; gap < kLaneSpan) {
      cost = kNoCost + (static_cast<int64_t>(gap) << kStateBits);
    } else {
      return false;
    }
  }
  return true;
}

// The first run succeeds by reaching the end, and the second by meeting the first.
bool LaneTable::Run(const Symbol* symbols, size_t length, Checkpoint point, bool is_second_run) {
  size_t done = 0;
  for (Checkpoint& kept : checkpoints_) {
    const size_t steps = std::min(model_.max_steps, length - done);
    AdvanceLanes(model_, states_, symbols + done, length, steps, point.costs, &predecessors_[done]);
    done += steps;
    if (!MoveToNoCost(kLanes, point)) return false;
    const bool has_met = is_second_run && point.costs.of_state == kept.costs.of_state;
    kept = point;
    if (has_met) return true;
  }
  return !is_second_run;
}

// Returns whether each of the first lanes has a possible state, and none that is too far behind.
bool LaneTable::MoveToNoCost(size_t lanes, Checkpoint& point) const {
  const auto of_state = std::span(point.costs.of_state).first(states_);
  point.fall = 0;
  for (size_t lane = 0; lane < lanes; ++lane) {
    int64_t cheapest = kImpossibleCost;
    for (const auto& costs : of_state) cheapest = std::min(cheapest, costs[lane]);
    if (cheapest == kImpossibleCost) return false;
    for (auto& costs : of_state) {
      if (costs[lane] == kImpossibleCost) continue;
      if (costs[lane] - cheapest >= kLaneSpan << kStateBits) return false;
      costs[lane] -= cheapest - kNoCost;
    }
    point.fall += (cheapest - kNoCost) >> kStateBits;
  }
  return true;
}

}  // namespace latent::hmm
