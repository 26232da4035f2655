// The Viterbi table of one block of symbols. Row 0 holds the scores on entry, and row n those after
// n symbols. Each thread needs its own.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/hmm/dense_table.h"
#include "lib/hmm/model.h"
#include "lib/hmm/wide_table.h"

namespace latent::hmm {

// The most symbols that a block should have, for its table to stay in the processor's cache.
size_t LongestBlock(const Model& model);

class Trellis {
 public:
  // A state in a row, through which the best paths to all later states pass.
  struct Meeting {
    size_t row;
    State state;
  };

  explicit Trellis(const Model& model) : model_(model), dense_(model), wide_(model) {}

  // Returns how many of the symbols some path can produce. Only the rows up to there can be used.
  size_t Fill(const Scores& entry, std::span<const Symbol> symbols);

  void CopyRow(size_t row, Scores& scores) const;

  // `path` has a state for each row from `first_row` on. Given the last, fills in the others.
  void TraceBack(size_t first_row, std::span<State> path) const;

  // A meeting of the paths to all possible states of `row`, if they meet after row 0.
  std::optional<Meeting> FindMeeting(size_t row);

  // Decodes a whole sequence into `path`, unless it returns less than its length, as Fill does.
  size_t Decode(std::span<const Symbol> symbols, std::span<State> path);

 private:
  const Model& model_;
  DenseTable dense_;
  WideTable wide_;
  bool is_wide_ = false;  // Which table was filled last.
  Scores scores_;
  std::vector<State> survivors_;
};

}  // namespace latent::hmm
