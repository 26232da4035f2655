// Decodes one block at a time, in the fastest table that takes it. table.h explains the rows and
// the calls. Each thread needs its own trellis.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/hmm/viterbi/backoff.h"
#include "lib/hmm/viterbi/score_emitter.h"
#include "lib/hmm/viterbi/score_tables.h"
#include "lib/hmm/viterbi/table.h"

namespace latent::hmm {

// Distinct states of one row, at the ends of paths that may yet turn out to be the best.
using Survivors = std::vector<State>;

Survivors PossibleStates(const Scores& scores);

class Trellis {
 public:
  Trellis(const ScoreTables& model, size_t max_block);

  static size_t BytesNeeded(size_t states, size_t max_block);

  size_t max_block() const { return max_block_; }

  bool FirstScores(Frames frames, Scores& scores) { return emitter_.FirstScores(frames, scores); }
  size_t Fill(Scores& scores, Frames frames);

  void TraceBack(size_t first_row, std::span<State> path) const {
    filled_->TraceBack(first_row, path);
  }

  // Moves the survivors back from `row` until they have met in one state or reached row 0, and
  // returns the row that they are in.
  size_t TraceSurvivors(size_t row, Survivors& survivors) const;

 private:
  size_t max_block_;
  ScoreEmitter emitter_;
  std::optional<LaneTable> lanes_;
  Backoff lane_backoff_;
  RowTable rows_;
  WideTable wide_;
  const Table* filled_ = nullptr;
};

}  // namespace latent::hmm
