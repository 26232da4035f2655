// The table that never declines: scalar code on 128-bit integers, which are exact at any gap
// between states. Its time follows the number of edges.
#pragma once

#include "lib/hmm/viterbi/score_tables.h"
#include "lib/hmm/viterbi/table.h"

namespace latent::hmm {

class WideTable final : public Table {
 public:
  WideTable(const ScoreTables& model, size_t max_block) : model_(model), max_block_(max_block) {}

  std::optional<size_t> Fill(Scores& scores, std::span<const Symbol> symbols) override;
  void TraceBack(size_t first_row, std::span<State> path) const override;

 private:
  const ScoreTables& model_;
  size_t max_block_;
  Scores next_;
  simd::AlignedArray<State> predecessors_;  // [symbol][state]
};

}  // namespace latent::hmm
