// The WideTable of table.h.
#include "lib/hmm/viterbi/table.h"

namespace latent::hmm {
namespace {

// No score of an edge is positive, so a sum with kWideImpossible never rises above it.
WideScore BestArrival(const WideScore* row, std::span<const ScoreTables::Edge> edges, State& from) {
  WideScore best = kWideImpossible;
  State source = 0;
  for (const ScoreTables::Edge& edge : edges) {
    const WideScore score = row[edge.from] + edge.score;
    source = score > best ? edge.from : source;
    best = score > best ? score : best;
  }
  from = source;
  return best;
}

}  // namespace

std::optional<size_t> WideTable::Fill(Scores& scores, const EmissionScores& emissions) {
  const size_t states = model_.states;
  if (predecessors_.size() == 0) predecessors_ = simd::AlignedArray<State>(max_block_ * states);
  next_.resize(states);
  for (size_t i = 0; i < emissions.rows.size(); ++i) {
    const double* emission = emissions.table + emissions.rows[i] * model_.stride;
    State* predecessors = &predecessors_[i * states];
    bool is_possible = false;
    for (State to = 0; to < states; ++to) {
      next_[to] = kWideImpossible;
      if (emission[to] == kImpossible) continue;
      const WideScore arrival = BestArrival(scores.data(), model_.EdgesInto(to), predecessors[to]);
      if (arrival == kWideImpossible) continue;
      next_[to] = arrival + static_cast<int64_t>(emission[to]);
      is_possible = true;
    }
    if (!is_possible) return i;
    scores.swap(next_);
  }
  return emissions.rows.size();
}

void WideTable::TraceBack(size_t first_row, std::span<State> path) const {
  for (size_t i = path.size() - 1; i-- > 0;) {
    path[i] = predecessors_[(first_row + i) * model_.states + path[i + 1]];
  }
}

}  // namespace latent::hmm
