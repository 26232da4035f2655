// A model as the kernels want it: scores (see scores.h), in padded rows and in lists of edges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "formats/hmm_json.h"
#include "lib/hmm/scores.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

// Up to here the scores of all states fit in scalar registers, and rows are not padded.
inline constexpr size_t kFewStates = 4;
// Beyond, rows are padded to a multiple of this, with states that emit nothing.
inline constexpr size_t kRowMultiple = 8;

struct Model {
  struct Edge {
    State from;
    int64_t score;
  };

  explicit Model(const formats::HmmParameters& parameters);

  const double* Emission(Symbol symbol) const { return &emission[symbol * stride]; }
  const double* From(State state) const { return &from[state * stride]; }
  const double* Into(State state) const { return &into[state * stride]; }

  size_t states;
  size_t stride;  // The length of a padded row.

  simd::AlignedArray<double> start;
  simd::AlignedArray<double> emission;   // [symbol][state]
  simd::AlignedArray<double> from;       // [from][to]. Moving into the padding is free.
  simd::AlignedArray<double> into;       // [to][from], with staying marked impossible.
  simd::AlignedArray<double> stay;       // [state]
  simd::AlignedArray<double> best_exit;  // [state]: its best transition to another.

  std::vector<std::vector<Edge>> edges_into;  // [to]: the possible transitions, lowest first.
  bool is_sparse;                             // Whether following those beats whole rows.

  size_t steps_between_shifts;  // No score falls by more than kWidestGap in so many.
};

}  // namespace latent::hmm
