#include "lib/hmm/viterbi/trellis.h"

#include <algorithm>
#include <array>

namespace latent::hmm {

Survivors PossibleStates(const Scores& scores) {
  Survivors survivors;
  for (State state = 0; state < scores.size(); ++state) {
    if (scores[state] != kWideImpossible) survivors.push_back(state);
  }
  return survivors;
}

Trellis::Trellis(const ScoreTables& model, size_t max_block)
    : max_block_(max_block), emitter_(model), rows_(model, max_block), wide_(model, max_block) {
  if (model.lanes) lanes_.emplace(*model.lanes, model.states);
}

size_t Trellis::BytesNeeded(size_t states, size_t max_block) {
  const size_t row = RowLength(states) * (sizeof(double) + sizeof(State)) +
                     (states <= kMaxLaneStates ? LaneTable::kMaxBytesPerSymbol : 0);
  return (max_block + 1) * row;
}

size_t Trellis::Fill(Scores& scores, Frames frames) {
  const EmissionScores emissions = emitter_.Emit(frames);
  std::optional<size_t> possible;
  const auto attempt = [&](Table& table) {
    filled_ = &table;
    possible = table.Fill(scores, emissions);
    return possible.has_value();
  };
  if (lanes_ && frames.size() >= LaneTable::kMinBlock && lane_backoff_.ShouldTry()) {
    lane_backoff_.Record(attempt(*lanes_));
  }
  if (!possible && !attempt(rows_)) attempt(wide_);
  if (emissions.offset != 0) Shift(scores, emissions.offset);
  return possible.value_or(0);
}

// Most paths join within a few steps, so the strides start short, and grow for those that do not.
size_t Trellis::TraceSurvivors(size_t row, Survivors& survivors) const {
  std::array<State, 256> path;
  for (size_t stride = 1; survivors.size() > 1 && row > 0; stride *= 2) {
    stride = std::min({stride, path.size() - 1, row});
    row -= stride;
    for (State& state : survivors) {
      path[stride] = state;
      TraceBack(row, std::span(path).first(stride + 1));
      state = path[0];
    }
    std::sort(survivors.begin(), survivors.end());
    survivors.erase(std::unique(survivors.begin(), survivors.end()), survivors.end());
  }
  return row;
}

}  // namespace latent::hmm
