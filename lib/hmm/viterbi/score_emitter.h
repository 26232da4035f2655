// Gives Viterbi the emission scores of a block of frames, whatever the model emits.
#pragma once

#include <cstddef>

#include "lib/hmm/density/tile.h"
#include "lib/hmm/frames.h"
#include "lib/hmm/viterbi/score_tables.h"

namespace latent::hmm {

// Each thread has its own.
class ScoreEmitter {
 public:
  explicit ScoreEmitter(const ScoreTables& model) : model_(model) {}

  // The result lives until the next call.
  EmissionScores Emit(Frames frames) {
    return model_.density ? Evaluate(frames, model_.floor) : model_.EmissionsOf(frames.words());
  }

  // Sets the scores after the first frame of a sequence, and returns whether any is possible.
  bool FirstScores(Frames frames, Scores& scores);

 private:
  EmissionScores Evaluate(Frames frames, double floor);

  const ScoreTables& model_;
  Tile tile_;
  RowNumbers numbers_;
  simd::AlignedArray<double> table_;
};

}  // namespace latent::hmm
