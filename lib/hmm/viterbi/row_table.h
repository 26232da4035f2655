// The usual table: a row of doubles for each symbol, with the states in the lanes of the vectors.
// It declines if many states drift far apart (see narrowing.h).
#pragma once

#include "lib/hmm/viterbi/narrowing.h"
#include "lib/hmm/viterbi/score_tables.h"
#include "lib/hmm/viterbi/table.h"

namespace latent::hmm {

class RowTable final : public Table {
 public:
  RowTable(const ScoreTables& model, size_t max_block)
      : model_(model), max_block_(max_block), narrowing_(model) {}

  std::optional<size_t> Fill(Scores& scores, std::span<const Symbol> symbols) override;
  void TraceBack(size_t first_row, std::span<State> path) const override;

 private:
  // ForwardBands needs a margin before the first row.
  size_t Offset(size_t row) const { return kRowMultiple + row * model_.stride; }
  bool IsPossible(size_t row) const;

  const ScoreTables& model_;
  size_t max_block_;
  Narrowing narrowing_;
  Scores scores_;
  simd::AlignedArray<double> rows_;
};

}  // namespace latent::hmm
