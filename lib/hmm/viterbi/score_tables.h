// A model as the kernels want it: scores (see scores.h), in padded rows and in lists of edges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/states.h"
#include "lib/hmm/viterbi/bands.h"
#include "lib/hmm/viterbi/lane_kernels.h"
#include "lib/hmm/viterbi/scores.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

struct ScoreTables {
  struct Edge {
    State from;
    int64_t score;
  };

  explicit ScoreTables(const formats::HmmParameters& parameters);

  // The most that the constructor allocates.
  static size_t BytesNeeded(const formats::HmmParameters& parameters);

  // Sets the scores after the first symbol of a sequence, and returns whether any is possible.
  bool FirstScores(Symbol symbol, Scores& scores) const;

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
  int64_t worst_step;     // More than any possible transition and emission cost together.

  simd::AlignedArray<double> start;
  simd::AlignedArray<double> emission;  // [symbol][state]
  std::vector<Edge> edges;
  std::vector<size_t> first_edge;

  std::optional<LaneModel> lanes;  // If there are few enough states.
  std::optional<Bands> bands;      // If there are few enough edges. Then the rest is empty.

  simd::AlignedArray<double> from;       // [from][to]. Moving into the padding is free.
  simd::AlignedArray<double> into;       // [to][from], with staying marked impossible.
  simd::AlignedArray<double> stay;       // [state]
  simd::AlignedArray<double> best_exit;  // [state]: its best transition to another.
  std::vector<double> poor_exit;  // [state]: a transition that only a few of its own are below.
};

}  // namespace latent::hmm
