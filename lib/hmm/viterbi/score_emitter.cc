#include "lib/hmm/viterbi/score_emitter.h"

#include <algorithm>
#include <cmath>

#include "lib/hmm/density/scaling_kernels.h"

namespace latent::hmm {

bool ScoreEmitter::FirstScores(Frames frames, Scores& scores) {
  // A start may rule out the best state, so this frame cannot have the model's floor.
  const EmissionScores first =
      model_.density ? Evaluate(frames.first(1), kLowestFloor) : Emit(frames.first(1));
  const double* emission = first.table + first.rows[0] * model_.stride;
  scores.assign(model_.states, kWideImpossible);
  bool is_possible = false;
  for (State state = 0; state < model_.states; ++state) {
    if (model_.start[state] + emission[state] == kImpossible) continue;
    scores[state] = Widen(model_.start[state]) + Widen(emission[state]) + first.offset;
    is_possible = true;
  }
  return is_possible;
}

EmissionScores ScoreEmitter::Evaluate(Frames frames, double floor) {
  if (const size_t cells = simd::RoundUp(frames.size(), Tile::kLanes) * model_.stride;
      cells > table_.size()) {
    table_.Reserve(cells);
    std::ranges::fill(table_, kImpossible);
  }
  WideScore exponent = 0;
  double lowest = 0;
  for (size_t done = 0; done < frames.size(); done += tile_.frames()) {
    tile_.Load(*model_.density, frames.subspan(done));
    tile_.Evaluate(*model_.density);
    const Scaling scaling =
        WriteScores(tile_, model_.states, floor, model_.stride, &table_[done * model_.stride]);
    exponent += static_cast<int64_t>(scaling.exponent);
    lowest = std::min(lowest, scaling.lowest);
  }
  return {.table = table_.data(),
          .rows = numbers_.First(frames.size()),
          .worst_step = model_.worst_step -
                        static_cast<int64_t>(std::floor(std::max(lowest, floor) * kScoreScale)),
          .offset = exponent * static_cast<int64_t>(kScoreScale)};
}

}  // namespace latent::hmm
