// A trellis's scores as doubles, for the vector kernels. trellis.h explains the rows and the calls.
#pragma once

#include <optional>
#include <span>

#include "lib/hmm/model.h"

namespace latent::hmm {

class DenseTable {
 public:
  explicit DenseTable(const Model& model) : model_(model) {}

  // Gives up, and returns nothing, if the states drift too far apart for doubles to be exact.
  std::optional<size_t> Fill(const Scores& entry, std::span<const Symbol> symbols);

  void CopyRow(size_t row, Scores& scores) const;
  void TraceBack(size_t first_row, std::span<State> path) const;

 private:
  double* Row(size_t row) { return &rows_[row * model_.stride]; }
  const double* Row(size_t row) const { return &rows_[row * model_.stride]; }
  double Highest(size_t row) const;
  bool SetEntry(const Scores& entry);
  bool ShiftToZero(size_t row);

  const Model& model_;
  simd::AlignedArray<double> rows_;
};

}  // namespace latent::hmm
