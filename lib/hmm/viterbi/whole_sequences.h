// Decodes the sequences that begin and end in one batch.
//
// With few states, short ones are joined into one long one, which fills the lanes of the vectors.
// A separator follows each, and the state that emits it (see LaneModel) keeps their paths apart.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/hmm/viterbi/backoff.h"
#include "lib/hmm/viterbi/online_viterbi.h"
#include "lib/hmm/viterbi/table.h"

namespace latent::hmm {

struct WholeSequence {
  Frames frames;
  std::span<State> path;
  size_t possible = 0;  // How many frames some path can produce. `path` is set only if all.
  WideScore score = 0;
};

class WholeSequenceDecoder {
 public:
  // Without `needs_scores`, the scores of the paths may be left out.
  WholeSequenceDecoder(const ScoreTables& model, bool needs_scores);

  // Given the frames of each sequence, and room for its path, fills in the rest.
  void Decode(std::span<WholeSequence> sequences, OnlineViterbi& scratch);

 private:
  bool DecodeJoined(std::span<WholeSequence> sequences);

  const ScoreTables& model_;
  bool needs_scores_;
  std::optional<LaneTable> table_;
  Backoff joining_;
  std::vector<Symbol> joined_symbols_;
  std::vector<State> joined_path_;
};

}  // namespace latent::hmm
