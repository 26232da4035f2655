// A model as the kernels want it: scores (see scores.h), in padded rows and in lists of edges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/density/density_tables.h"
#include "lib/hmm/scores.h"
#include "lib/hmm/states.h"
#include "lib/hmm/viterbi/bands.h"
#include "lib/hmm/viterbi/lane_kernels.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

// The emissions of a block. A symbol's row is in the model's table, and a measurement's in one that
// is made for the block.
struct EmissionScores {
  const double* table;           // Its rows are ScoreTables::stride long, and nowhere above zero.
  std::span<const Symbol> rows;  // For each frame.
  int64_t worst_step;            // More than any possible transition and emission cost together.
  WideScore offset = 0;          // What has been taken from all the rows together.
};

struct ScoreTables {
  struct Edge {
    State from;
    int64_t score;
  };

  explicit ScoreTables(const formats::HmmParameters& parameters);

  // The most that the constructor allocates.
  static size_t BytesNeeded(const formats::HmmParameters& parameters);

  EmissionScores EmissionsOf(std::span<const Symbol> symbols) const {
    return {emission.data(), symbols, worst_step};
  }

  const double* Emission(Symbol symbol) const { return &emission[symbol * stride]; }
  const double* From(State state) const { return &from[state * stride]; }
  const double* Into(State state) const { return &into[state * stride]; }

  // The possible transitions, from the lowest state first.
  std::span<const Edge> EdgesInto(State state) const {
    return {edges.data() + first_edge[state], edges.data() + first_edge[state + 1]};
  }

  size_t states;
  size_t stride;          // The length of a padded row.
  Symbol unknown_symbol;  // No state emits it. The one before is the missing symbol, which all do.
  int64_t worst_step;     // As in EmissionScores, but without what a density may cost.

  std::unique_ptr<const DensityTables> density;  // If the model emits measurements.
  size_t width = 1;                              // The words of a frame.
  // No best path takes a density so many nats below the best of its frame, where it can go round.
  double floor = kLowestFloor;

  simd::AlignedArray<double> start;
  simd::AlignedArray<double> emission;  // [symbol][state]
  std::vector<Edge> edges;
  std::vector<size_t> first_edge;

  std::optional<LaneModel> lanes;  // If there are symbols, and few enough states.
  std::optional<Bands> bands;      // If there are few enough edges. Then the rest is empty.

  simd::AlignedArray<double> from;       // [from][to]. Moving into the padding is free.
  simd::AlignedArray<double> into;       // [to][from], with staying marked impossible.
  simd::AlignedArray<double> stay;       // [state]
  simd::AlignedArray<double> best_exit;  // [state]: its best transition to another.
  std::vector<double> poor_exit;  // [state]: a transition that only a few of its own are below.
};

}  // namespace latent::hmm
