// Decodes one long sequence block by block, exactly, with nearly all of the work done in parallel.
//
// Any thread can draft a block from a guess at the scores on entry. Most models soon forget where
// they started: after a few symbols the drafted scores equal the true ones, and from there on the
// draft is right. (Maleki, Musuvathi and Mytkowicz call this rank convergence.) The stitcher takes
// the blocks in order, decodes those few symbols again, and checks the equality. Where it never
// holds, the whole block is decoded again, so a bad guess costs time and nothing else.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/sequence.h"
#include "lib/hmm/backlog.h"
#include "lib/hmm/trellis.h"

namespace latent::hmm {

// A block of at least one symbol, decoded from some scores on entry as far as they settle it.
struct Draft {
  void Make(Trellis& trellis, const Scores& entry, std::span<const Symbol> symbols);

  size_t possible = 0;         // As Trellis::Fill returns. If that is not all, nothing is settled.
  std::vector<State> settled;  // The path, up to where the paths to all last states meet.
  std::vector<Scores> checkpoints;  // After 1, 2, 4 and so on of the settled symbols.
  Scores exit;
};

class Stitcher {
 public:
  Stitcher(const Model& model, formats::SequenceWriter& writer);

  // Takes the next block of the sequence, with a draft of it or null, and appends to the writer
  // what that settles. If no path can produce the sequence, returns the index in it of the first
  // symbol that none can.
  [[nodiscard]] std::optional<uint64_t> Extend(std::span<const Symbol> symbols, const Draft* draft);

  // Appends the rest of the path, and is then ready for another sequence.
  void Finish();

 private:
  size_t FindJoint(std::span<const Symbol> symbols, const Draft& draft);
  void Splice(std::span<const Symbol> symbols, const Draft& draft, size_t joint);

  const Model& model_;
  formats::SequenceWriter& writer_;
  Trellis trellis_;
  Backlog backlog_;
  Draft redraft_;
  Scores scores_;  // The true ones, after `length_` symbols.
  uint64_t length_ = 0;
};

}  // namespace latent::hmm
