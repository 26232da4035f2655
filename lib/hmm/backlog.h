// The symbols whose states are not settled yet. Usually they are the last few of a block, but if
// paths never meet they are the whole sequence, and then they wait in a temporary file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/sequence.h"
#include "lib/hmm/trellis.h"
#include "lib/io/spool.h"

namespace latent::hmm {

// Arrays that come back in reverse order. All are pushed before the first is popped.
class SpooledStack {
 public:
  bool empty() const { return top_ == 0; }

  template <class T>
  void Push(const std::vector<T>& items);

  template <class T>
  void Pop(std::vector<T>& items);

 private:
  std::optional<io::Spool> spool_;
  uint64_t top_ = 0;
};

// Keeps only symbols, and the scores on entry to each block, from which Settle computes the rest.
class Backlog {
 public:
  explicit Backlog(size_t block_length) : block_length_(block_length) {}

  // `entry` holds the scores just before `symbols`, which follow those appended earlier.
  void Append(const Scores& entry, std::span<const Symbol> symbols);

  // Writes the path of all the symbols, given the state of the last, and forgets them.
  void Settle(State last, Trellis& trellis, formats::SequenceWriter& writer);

 private:
  State TraceBlock(State last, Trellis& trellis);

  size_t block_length_;
  SpooledStack earlier_blocks_;
  Scores entry_;  // With `symbols_`, the newest block.
  std::vector<Symbol> symbols_;
  std::vector<State> path_;  // Of one block, after the state on entry.
};

}  // namespace latent::hmm
