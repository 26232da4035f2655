// A trellis's scores as 128-bit integers, which are exact at any gap between states. Its time
// follows the number of possible transitions. trellis.h explains the rows and the calls.
#pragma once

#include <span>

#include "lib/hmm/model.h"

namespace latent::hmm {

class WideTable {
 public:
  explicit WideTable(const Model& model) : model_(model) {}

  size_t Fill(const Scores& entry, std::span<const Symbol> symbols);
  void CopyRow(size_t row, Scores& scores) const;
  void TraceBack(size_t first_row, std::span<State> path) const;

 private:
  WideScore* Row(size_t row) { return &rows_[row * model_.states]; }
  const WideScore* Row(size_t row) const { return &rows_[row * model_.states]; }

  const Model& model_;
  simd::AlignedArray<WideScore> rows_;
};

}  // namespace latent::hmm
