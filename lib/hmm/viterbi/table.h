// The Viterbi table of one block of symbols. Row 0 is the position before the block, and row n that
// of its nth symbol. All kinds of table give the same scores and paths, but some may decline a
// block.
#pragma once

#include <optional>
#include <span>

#include "lib/hmm/viterbi/scores.h"

namespace latent::hmm {

class Table {
 public:
  virtual ~Table() = default;

  // Returns how many of the symbols some path can produce. If that is all, `scores` have moved from
  // the first row to the last. A table that declines returns nothing and leaves them as they were.
  virtual std::optional<size_t> Fill(Scores& scores, std::span<const Symbol> symbols) = 0;

  // `path` has a state for each row from `first_row` on. Given the last, which must be possible,
  // fills in the others. Of equally good predecessors it takes the lowest.
  virtual void TraceBack(size_t first_row, std::span<State> path) const = 0;
};

}  // namespace latent::hmm
