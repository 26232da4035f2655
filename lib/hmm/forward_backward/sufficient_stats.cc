#include "lib/hmm/forward_backward/sufficient_stats.h"

#include <algorithm>
#include <utility>

namespace latent::hmm {
namespace {

using Entries = std::vector<formats::Distribution::Entry>;

void AddCells(const double* cells, size_t first, size_t last, double* sums) {
  for (size_t i = first; i < last; ++i) sums[i] += cells[i];
}

void SetNormalised(Entries counts, formats::Distribution& row) {
  double total = 0;
  for (const auto& entry : counts) total += entry.probability;
  if (total == 0) return;
  for (auto& entry : counts) {
    entry.probability = std::max(entry.probability / total, SufficientStats::kMinProbability);
  }
  row = formats::Distribution::Sparse(row.size(), std::move(counts));
}

}  // namespace

SufficientStats::SufficientStats(const ProbTables& tables)
    : starts(tables.states),
      transitions(tables.successors.probabilities.size()),
      emissions(tables.emitters.probabilities.size()),
      is_seen(tables.emitters.offsets.size() - 1) {
  if (tables.evaluates_frames()) moments.emplace(*tables.density);
}

void SufficientStats::Add(const ProbTables& tables, const SufficientStats& other) {
  if (moments && other.moments) moments->Add(*other.moments);
  AddCells(other.starts.data(), 0, starts.size(), starts.data());
  AddCells(other.transitions.data(), 0, transitions.size(), transitions.data());
  const std::vector<size_t>& offsets = tables.emitters.offsets;
  for (Symbol symbol = 0; symbol < is_seen.size(); ++symbol) {
    if (other.is_seen[symbol] == 0) continue;
    is_seen[symbol] = 1;
    AddCells(other.emissions.data(), offsets[symbol], offsets[symbol + 1], emissions.data());
  }
}

void SufficientStats::Add(const ProbTables& tables, const Pseudocounts& pseudocounts) {
  const auto add_row = [](const ProbTables::Table& table, size_t row, const double* first,
                          size_t stride, double* counts) {
    table.ForEachCell(row, [&](size_t cell, State state, double /*probability*/) {
      counts[cell] += first[state * stride];
    });
  };
  for (State state = 0; state < pseudocounts.start.size(); ++state) {
    if (tables.start[state] != 0) starts[state] += pseudocounts.start[state];
  }
  for (State from = 0; from < pseudocounts.transition.size() / tables.states; ++from) {
    add_row(tables.successors, from, &pseudocounts.transition[from * tables.states], 1,
            transitions.data());
  }
  const size_t symbols = pseudocounts.emission.size() / tables.states;
  for (Symbol symbol = 0; symbol < symbols; ++symbol) {
    is_seen[symbol] = 1;
    add_row(tables.emitters, symbol, &pseudocounts.emission[symbol], symbols, emissions.data());
  }
}

void SufficientStats::Clear(const ProbTables& tables) {
  if (moments) moments->Clear();
  std::ranges::fill(starts, 0);
  std::ranges::fill(transitions, 0);
  const std::vector<size_t>& offsets = tables.emitters.offsets;
  for (Symbol symbol = 0; symbol < is_seen.size(); ++symbol) {
    if (std::exchange(is_seen[symbol], 0) == 0) continue;
    std::fill(emissions.data() + offsets[symbol], emissions.data() + offsets[symbol + 1], 0);
  }
}

Moments SufficientStats::MomentsOf(const ProbTables& tables) const {
  Moments all(*tables.density);
  if (moments) all.Add(*moments);
  Tile tile;
  all.Add(
      *tables.density, tables.codebook, tables.stride, [&](size_t cell) { return emissions[cell]; },
      tile);
  return all;
}

// Under a density, a count of zero is only too small to hold, and makes nothing impossible.
void SufficientStats::MStep(const ProbTables& tables, formats::HmmParameters& model) const {
  Entries first_states;
  std::vector<Entries> emitted(tables.states);
  for (Symbol symbol = 0; symbol < model.symbols.size(); ++symbol) {
    tables.emitters.ForEachCell(symbol, [&](size_t cell, State state, double /*probability*/) {
      if (emissions[cell] > 0) emitted[state].push_back({symbol, emissions[cell]});
    });
  }
  for (State state = 0; state < tables.states; ++state) {
    Entries moves;
    tables.successors.ForEachCell(state, [&](size_t cell, State to, double /*probability*/) {
      if (transitions[cell] > 0 || tables.density) moves.push_back({to, transitions[cell]});
    });
    SetNormalised(std::move(moves), model.transition[state]);
    if (!tables.density) SetNormalised(std::move(emitted[state]), model.emission[state]);
    if (starts[state] > 0 || (tables.density && tables.start[state] != 0))
      first_states.push_back({state, starts[state]});
  }
  SetNormalised(std::move(first_states), model.start);
}

}  // namespace latent::hmm
