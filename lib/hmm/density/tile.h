// A few frames of measurements, turned so that each lane of a vector has a frame. No kernel then
// sums across lanes, and none fuses operations, so every SIMD target gives the same bits.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "lib/hmm/density/density_tables.h"
#include "lib/hmm/frames.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

// Each thread has its own.
class Tile {
 public:
  static constexpr size_t kLanes = 8;
  // Not a power of two, at which the rows would share a few sets of the cache.
  static constexpr size_t kFrames = 15 * kLanes;

  static size_t BytesNeeded(size_t states, size_t columns) {
    return (states + 2 * columns) * kFrames * sizeof(double) * 5 / 4;
  }

  // Takes the first kFrames, or all if there are fewer, and adds missing ones up to whole vectors.
  void Load(const DensityTables& tables, Frames frames);

  // Sets the cells to the log-likelihood of each frame in each state.
  void Evaluate(const DensityTables& tables);

  // For full covariances, which the kernels apply only to frames that have every value. Calls
  // `visit` for each state at each frame that has some, with their whitened deviations.
  using PartialVisitor = std::function<void(size_t frame, State state, const Marginals& marginals,
                                            std::span<const double> whitened)>;
  void ForEachPartial(const DensityTables& tables, const PartialVisitor& visit) const;

  size_t frames() const { return frames_; }
  size_t padded_frames() const { return simd::RoundUp(frames_, kLanes); }
  const double* Values(size_t column) const { return &values_[column * kFrames]; }
  double* Cells(size_t state) { return &cells_[state * kFrames]; }
  const double* Cells(size_t state) const { return &cells_[state * kFrames]; }
  double* Scratch(size_t column) { return &scratch_[column * kFrames]; }

 private:
  size_t frames_ = 0;
  simd::AlignedArray<double> values_;
  simd::AlignedArray<double> cells_;
  simd::AlignedArray<double> scratch_;
};

// The rows that a block of frames has in a table of its own: 0, 1, 2 and so on.
class RowNumbers {
 public:
  std::span<const Symbol> First(size_t count) {
    while (numbers_.size() < count) numbers_.push_back(numbers_.size());
    return {numbers_.data(), count};
  }

 private:
  std::vector<Symbol> numbers_;
};

}  // namespace latent::hmm
