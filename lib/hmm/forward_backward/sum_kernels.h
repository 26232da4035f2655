// The inner loops of forward-backward. lattice.h has the recurrences. They are bit-exact: every
// SIMD target gives the same results.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "lib/hmm/forward_backward/lattice.h"
#include "lib/hmm/forward_backward/prob_tables.h"

namespace latent::hmm {

template <class Real>
struct SweepTask {
  static constexpr size_t kStepsPerScale = 16;

  bool is_forward() const { return direction == Direction::kForward; }
  // The frame that a step takes, and the rows that it reads and writes.
  size_t Position(size_t step) const { return is_forward() ? step : emissions.size() - 1 - step; }
  size_t Source(size_t step) const { return is_forward() ? step : emissions.size() - step; }
  size_t Target(size_t step) const { return Source(step + 1); }

  // The scale of a step that reads `row`. Now and then it brings the sum of the row just under
  // 2^-16, so that no sum of its products with another row, over a tile, can overflow.
  double Scale(size_t step, std::span<const double> row) const {
    if (step % kStepsPerScale != 0) return scales[Position(step)] = 1;
    const uint64_t exponent =
        std::bit_cast<uint64_t>(std::accumulate(row.begin(), row.end(), 0.0)) >> 52;
    return scales[Position(step)] = std::bit_cast<double>((2 * 1023 - 17 - exponent) << 52);
  }

  Direction direction;
  Emissions emissions;
  Real* rows;      // One more than there are frames, and a spare one after those.
  double* scales;  // For each frame. ExtendedFloats need none.
};

// Fills the rows from the first in its direction.
void RunSweep(const ProbTables& tables, const SweepTask<double>& task);
void RunSweep(const ProbTables& tables, const SweepTask<ExtendedFloat>& task);

// The same for a forward and a backward task over the same frames.
void RunSweeps(const ProbTables& tables, const SweepTask<double>& forward,
               const SweepTask<double>& backward);
void RunSweeps(const ProbTables& tables, const SweepTask<ExtendedFloat>& forward,
               const SweepTask<ExtendedFloat>& backward);

// After those, gives the backward rows the scales of the forward ones, and multiplies them all.
void MatchScales(size_t stride, const SweepTask<double>& forward, const SweepTask<double>& backward,
                 double factor);
void MatchScales(size_t stride, const SweepTask<ExtendedFloat>& forward,
                 const SweepTask<ExtendedFloat>& backward, ExtendedFloat factor);

// Rows that are scaled so that forward[t] times backward[t] is the posterior of each state.
template <class Real>
struct CountTask {
  Emissions emissions;
  size_t moves;   // The frames that another follows: all, or all but the last.
  Real* forward;  // The kernel overwrites these rows.
  const Real* backward;
  const double* scales;
  double* transitions;  // Like the cells of ProbTables::successors.
  double* symbols;      // Like the cells of ProbTables::emitters, or null for a density.
};

// Adds the expected number of uses to each cell.
void AddCounts(const ProbTables& tables, const CountTask<double>& task);
void AddCounts(const ProbTables& tables, const CountTask<ExtendedFloat>& task);

// The kernels above call these for a dense model in doubles. One of the two tasks may be null.
void RunDenseSweeps(const ProbTables& tables, const SweepTask<double>* forward,
                    const SweepTask<double>* backward);
void AddDenseCounts(const ProbTables& tables, const CountTask<double>& task);

}  // namespace latent::hmm
