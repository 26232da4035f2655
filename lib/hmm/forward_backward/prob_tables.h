// A model laid out for forward-backward: likelihoods, posteriors and expected counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/density/density_tables.h"
#include "lib/hmm/density/scaling_kernels.h"
#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/states.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

// Threads may share the tables.
struct ProbTables {
  // Rows of probabilities, each for some states, lowest first. The rows of a dense model have all
  // `stride` cells, and those that are zero name no particular state.
  struct Table {
    const double* Row(size_t row) const { return &probabilities[offsets[row]]; }
    // Calls visit(cell, state, probability) for each cell of the row that is not zero.
    template <class Visit>
    void ForEachCell(size_t row, const Visit& visit) const {
      for (size_t cell = offsets[row], end = offsets[row + 1]; cell < end; ++cell) {
        const double probability = probabilities[cell];
        if (probability != 0) visit(cell, states[cell], probability);
      }
    }

    std::vector<size_t> offsets;  // Row r has the cells from offsets[r] up to offsets[r + 1].
    std::vector<State> states;
    simd::AlignedArray<double> probabilities;
  };

  // A frame of a model that mixes lets at least this much of the weight through, and later steps
  // can raise a state by at most its inverse. So a density under 2^kCut is under 10^-20 of the
  // rest.
  static constexpr double kMixing = 1e-55;
  static constexpr double kCut = -432;

  // With `rows`, which outlive the tables, a frame is the number of one of those.
  explicit ProbTables(const formats::HmmParameters& parameters, Frames rows = {});
  // The most that the constructor allocates.
  static size_t BytesNeeded(const formats::HmmParameters& parameters);

  // Keeps the size of every row, so nothing that was impossible may have become possible.
  void Update(const formats::HmmParameters& parameters);

  // Whether a block's densities are worked out frame by frame.
  bool evaluates_frames() const { return density && codebook.empty(); }

  size_t states;
  bool is_dense;  // Whether whole rows in vectors beat following the edges.
  size_t stride;  // The length of a padded row.

  Weights start;
  Table successors;    // A row for each state.
  Table predecessors;  // The successors transposed, if the model is dense.
  Table emitters;      // A row for each symbol, then one for a missing and an unknown one.

  std::unique_ptr<const DensityTables> density;  // If set, the emitters are empty, or have
  Frames codebook;                               // a whole row for each of these,
  std::vector<Scaling> scalings;                 // which is scaled so.
  bool mixes = false;  // Whether every transition has at least the probability kMixing.
};

}  // namespace latent::hmm
