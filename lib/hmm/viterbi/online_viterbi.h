// Viterbi decoding of one sequence in bounded memory, on one thread. A state is written as soon as
// the best paths to all current states run through it. (Šrámek, Brejová and Vinař call this the
// on-line Viterbi algorithm.)
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/hmm/viterbi/backlog.h"
#include "lib/hmm/viterbi/backoff.h"
#include "lib/hmm/viterbi/trellis.h"

namespace latent::hmm {

class OnlineViterbi {
 public:
  OnlineViterbi(const ScoreTables& model, size_t max_block, const std::string& temp_dir)
      : model_(model), trellis_(model, max_block), backlog_(trellis_, model, temp_dir) {}

  // Both forget the sequence before. The path begins with the state of the first frame, which may
  // be impossible, or with one at the position of these scores.
  bool Start(Frames frames);
  void Start(const Scores& scores);

  // Both return how many of the frames some path can produce. Unless that is all, only Start may
  // follow. Finish takes the last frames, and writes the rest of the path.
  size_t Extend(Frames frames, const PathSink& sink);
  size_t Finish(Frames frames, const PathSink& sink);

  // In place of Extend, given what it would find: the scores at the end, and a stretch of the path
  // that all best paths share, from the state after `offset` frames on.
  void Adopt(Frames frames, const Scores& exit, size_t offset, std::span<const State> path,
             const PathSink& sink);

  const Scores& scores() const { return scores_; }
  Trellis& trellis() { return trellis_; }  // Free for other uses between calls.

 private:
  void SettleBlock(Frames block, const PathSink& sink);
  void SettleRows(size_t last_row, State state, const PathSink& sink);
  void DeferFrom(State state, Frames frames);

  const ScoreTables& model_;
  Trellis trellis_;
  Backlog backlog_;
  Backoff meetings_;
  Scores scores_;
  Scores entry_;  // The scores before the newest block.
  std::vector<State> path_;
};

}  // namespace latent::hmm
