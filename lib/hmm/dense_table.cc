#include "lib/hmm/dense_table.h"

#include <algorithm>
#include <functional>

#include "lib/hmm/kernels.h"

namespace latent::hmm {

std::optional<size_t> DenseTable::Fill(const Scores& entry, std::span<const Symbol> symbols) {
  rows_.Reserve((symbols.size() + 1) * model_.stride);
  if (!SetEntry(entry)) return std::nullopt;

  for (size_t done = 0; done < symbols.size();) {
    if (done > 0 && !ShiftToZero(done)) return std::nullopt;
    const size_t end = done + std::min(symbols.size() - done, model_.steps_between_shifts);
    if (done == 0 && entry.empty()) {
      std::transform(model_.start.begin(), model_.start.end(), model_.Emission(symbols[0]), Row(1),
                     std::plus());
      done = 1;
    }
    ForwardRows(model_, symbols.subspan(done, end - done), Row(done));
    done = end;
    if (Highest(done) != kImpossible) continue;
    while (done > 0 && Highest(done) == kImpossible) --done;
    return done;
  }
  return symbols.size();
}

void DenseTable::CopyRow(size_t row, Scores& scores) const {
  const double highest = Highest(row);
  scores.resize(model_.states);
  for (State state = 0; state < model_.states; ++state) {
    scores[state] = Widen(Row(row)[state] - highest);
  }
}

void DenseTable::TraceBack(size_t first_row, std::span<State> path) const {
  TraceRows(model_, Row(first_row), path);
}

double DenseTable::Highest(size_t row) const {
  return *std::max_element(Row(row), Row(row) + model_.states);
}

// Like ShiftToZero, returns false if a state is more than kWidestGap behind.
bool DenseTable::SetEntry(const Scores& entry) {
  std::fill_n(Row(0), model_.stride, kImpossible);
  for (State state = 0; state < entry.size(); ++state) {
    if (entry[state] == kWideImpossible) continue;
    if (entry[state] < -static_cast<int64_t>(kWidestGap)) return false;
    Row(0)[state] = static_cast<int64_t>(entry[state]);
  }
  return true;
}

bool DenseTable::ShiftToZero(size_t row) {
  const double highest = Highest(row);
  for (double& score : std::span(Row(row), model_.states)) {
    score -= highest;
    if (score < -kWidestGap && score != kImpossible) return false;
  }
  return true;
}

}  // namespace latent::hmm
