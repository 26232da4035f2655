#include "lib/hmm/wide_table.h"

#include <algorithm>

namespace latent::hmm {
namespace {

struct Arrival {
  WideScore score = kWideImpossible;
  State from = 0;
};

// No score of an edge is positive, so a sum with kWideImpossible never rises above it.
Arrival BestArrival(const WideScore* row, std::span<const Model::Edge> edges) {
  Arrival best;
  for (const Model::Edge& edge : edges) {
    const WideScore score = row[edge.from] + edge.score;
    if (score > best.score) best = {score, edge.from};
  }
  return best;
}

}  // namespace

size_t WideTable::Fill(const Scores& entry, std::span<const Symbol> symbols) {
  rows_.Reserve((symbols.size() + 1) * model_.states);
  std::fill_n(Row(0), model_.states, kWideImpossible);
  std::copy(entry.begin(), entry.end(), Row(0));

  for (size_t i = 0; i < symbols.size(); ++i) {
    const bool is_first = i == 0 && entry.empty();
    const double* emission = model_.Emission(symbols[i]);
    WideScore* next = Row(i + 1);
    bool possible = false;
    for (State to = 0; to < model_.states; ++to) {
      next[to] = kWideImpossible;
      if (emission[to] == kImpossible) continue;
      const WideScore arrival =
          is_first ? Widen(model_.start[to]) : BestArrival(Row(i), model_.edges_into[to]).score;
      if (arrival == kWideImpossible) continue;
      next[to] = arrival + Widen(emission[to]);
      possible = true;
    }
    if (!possible) return i;
  }
  return symbols.size();
}

void WideTable::CopyRow(size_t row, Scores& scores) const {
  scores.assign(Row(row), Row(row) + model_.states);
  const WideScore highest = scores[BestState(scores)];
  for (WideScore& score : scores) {
    if (score != kWideImpossible) score -= highest;
  }
}

void WideTable::TraceBack(size_t first_row, std::span<State> path) const {
  for (size_t i = path.size() - 1; i-- > 0;) {
    path[i] = BestArrival(Row(first_row + i), model_.edges_into[path[i + 1]]).from;
  }
}

}  // namespace latent::hmm
