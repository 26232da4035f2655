// The sufficient statistics of a Density: for each state, sums over frames, weighted by its
// posterior. They are taken about the state's present mean, so that no digits cancel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "lib/hmm/density/tile.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

class Moments {
 public:
  explicit Moments(const DensityTables& tables);

  void Clear();
  void Add(const Moments& other);
  // A frame has the weight posterior(frame * stride + state). Under full covariances, a missing
  // value adds what it is expected to be, given the others of its frame.
  template <class Posterior>
  void Add(const DensityTables& tables, Frames frames, size_t stride, const Posterior& posterior,
           Tile& tile) {
    for (size_t done = 0; done < frames.size(); done += tile.frames()) {
      tile.Load(tables, frames.subspan(done));
      for (State state = 0; state < tables.states; ++state) {
        double* const cells = tile.Cells(state);
#pragma GCC unroll 4
        for (size_t frame = 0, end = tile.frames(); frame < end; ++frame)
          cells[frame] = posterior((done + frame) * stride + state);
      }
      AddTile(tables, tile);
    }
  }

  // Of the frames that have this column.
  double Weight(State state, size_t column) const { return Total(state, column); }
  double First(State state, size_t column) const { return Total(state, columns_ + column); }
  // For Gaussians. Without full covariances, the two columns are the same.
  double Second(State state, size_t i, size_t j) const { return Total(state, SecondAt(i, j)); }

  // Each sum is kept in Tile::kLanes parts, however wide the vectors are.
  double* WeightParts(State state, size_t column) { return Parts(state, column); }
  double* FirstParts(State state, size_t column) { return Parts(state, columns_ + column); }
  double* SecondParts(State state, size_t i, size_t j) { return Parts(state, SecondAt(i, j)); }

 private:
  size_t SecondAt(size_t i, size_t j) const {
    return 2 * columns_ + (is_full_ ? std::max(i, j) * (std::max(i, j) + 1) / 2 : 0) +
           std::min(i, j);
  }
  double* Parts(State state, size_t sum) { return &parts_[(state * sums_ + sum) * Tile::kLanes]; }
  double Total(State state, size_t sum) const {
    const double* parts = &parts_[(state * sums_ + sum) * Tile::kLanes];
    return std::accumulate(parts, parts + Tile::kLanes, 0.0);
  }
  void AddTile(const DensityTables& tables, Tile& tile);
  void AddPartial(State state, double posterior, const Marginals& marginals,
                  std::span<const double> whitened);

  size_t columns_;
  bool is_full_;
  size_t sums_;  // For each state.
  simd::AlignedArray<double> parts_;
};

}  // namespace latent::hmm
