// The Viterbi kernels for sparse transitions, whose time follows the number of edges.
//
// A band is up to four edges from consecutive states to consecutive states, and takes one vector
// addition and no gather. Rings, chains and banded matrices fill their bands; a scattered edge has
// one to itself. The rows are those of row_kernels.h, and so is the promise of exactness.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/hmm/scores.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

struct ScoreTables;

struct Bands {
  static constexpr size_t kWidth = 4;
  static constexpr size_t kMaxBytesPerEdge = kWidth * sizeof(double) + sizeof(int32_t);

  explicit Bands(const ScoreTables& model);  // Reads only the model's edges.

  std::vector<size_t> group_ends;     // The bands into states 0 to 3 come first, then 4 to 7.
  std::vector<int32_t> first_source;  // [band]. It may lie just outside the row.
  simd::AlignedArray<double> scores;  // [band][kWidth], impossible where there is no edge.
};

// Like ForwardRows, but it also reads up to kWidth doubles before `rows`, which must not be NaN.
void ForwardBands(const ScoreTables& model, const Bands& bands, const double* emissions,
                  std::span<const Symbol> symbols, double* rows);

// Like TraceRows.
void TraceEdges(const ScoreTables& model, const double* rows, std::span<State> path);

}  // namespace latent::hmm
