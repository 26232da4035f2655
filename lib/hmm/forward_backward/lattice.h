// The forward and backward recurrences over a stretch of frames, in doubles or ExtendedFloats.
//
// With transitions A and the emissions e of the frame at t, times a scale for that step:
//
//   forward[t + 1] = (forward[t] * e) A       the frames before t, and arriving in each state
//   backward[t]    = (A backward[t + 1]) * e  the frames from t on, given each state
//
// Scales are powers of two and sums run from the lowest state up, without fused operations. So
// dense and sparse models, every SIMD target and both kinds of number give the same digits, unless
// a double leaves its range. RangeWatch tells when one has.
#pragma once

#include <cfenv>
#include <cstddef>

#include "lib/hmm/forward_backward/emitter.h"
#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

enum class Direction { kForward, kBackward };

// Watches this thread's floating-point flags, which costs the kernels nothing.
class RangeWatch {
 public:
  RangeWatch() {
    if (WasExceeded()) std::feclearexcept(kFlags);
  }
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it means since construction.
  bool WasExceeded() const { return std::fetestexcept(kFlags) != 0; }

 private:
  static constexpr int kFlags = FE_UNDERFLOW | FE_OVERFLOW;
};

template <class Real>
struct SweepTask;

// A row before each frame and one after the last. Each thread has its own lattice.
template <class Real>
class Lattice {
 public:
  explicit Lattice(const ProbTables& tables) : tables_(tables) {}

  // Fills the rows from one end, where they are `weights`. Returns what the row at the other end
  // must be multiplied by to undo the scaling.
  ExtendedFloat Sweep(Direction direction, const Emissions& emissions, const Weights& weights);

  // Sweeps this lattice forward from `before`, and `backward` from `after`, and scales that one so
  // that the products of their rows are posteriors. Sets `last` to the true forward weights at the
  // end, and returns their sum of products with `after`. If that is zero, `backward` is worthless.
  ExtendedFloat SweepBoth(const Emissions& emissions, const Weights& before, const Weights& after,
                          Lattice& backward, Weights& last);

  void Get(size_t row, ExtendedFloat factor, Weights& weights) const;
  Real* Row(size_t row) { return &rows_[row * tables_.stride]; }
  const Real* Row(size_t row) const { return &rows_[row * tables_.stride]; }
  const double* scales() const { return scales_.data(); }

 private:
  SweepTask<Real> Start(Direction direction, const Emissions& emissions, const Weights& weights);
  ExtendedFloat Unscaling(const SweepTask<Real>& task, const Weights& weights) const;

  const ProbTables& tables_;
  simd::AlignedArray<Real> rows_;
  simd::AlignedArray<double> scales_;
};

}  // namespace latent::hmm
