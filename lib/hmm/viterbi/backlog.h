// The frames whose states are not settled yet. Usually they are the last few of a block, but if
// paths never meet they are the whole sequence, and then they wait in a temporary file.
//
// The backlog keeps only frames and, now and then, their entry scores. Tables are filled again.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lib/hmm/viterbi/spooled_stack.h"
#include "lib/hmm/viterbi/trellis.h"

namespace latent::hmm {

// Takes the states of a path in order, some at a time.
using PathSink = std::function<void(std::span<const State>)>;

class Backlog {
 public:
  // Settling overwrites the trellis's table.
  Backlog(Trellis& trellis, const ScoreTables& model, const std::string& temp_dir);

  void Clear();

  // `entry` holds the scores just before `frames`, which follow those appended earlier.
  void Append(const Scores& entry, Frames frames);

  // Given the state of the last frame, writes the path up to the one before, starting with the
  // state on entry, and forgets the frames.
  void Settle(State last, const PathSink& sink);

  // For paths that take many blocks to meet. If the backlog has grown enough since it last looked,
  // it follows the paths to `exit` back through its newest part, and settles all before a meeting.
  void SettleIfPathsMeet(const Scores& exit, const PathSink& sink);

 private:
  Frames newest() const { return {words_, width_}; }
  void FillNewestBlock();
  void DropNewestBlock();

  Trellis& trellis_;
  size_t width_;
  size_t max_segment_;  // Frames that share one set of scores.
  uint64_t length_ = 0;
  uint64_t next_search_;  // The length of the backlog at which to search again.

  SpooledStack earlier_segments_;
  Scores entry_;  // With `words_`, the newest segment.
  std::vector<Word> words_;

  Scores exit_;
  std::vector<State> path_;
  SpooledStack later_paths_;
  SpooledStack searched_blocks_;
};

}  // namespace latent::hmm
