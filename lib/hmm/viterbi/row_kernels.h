// The Viterbi kernels for dense transitions, on a table of doubles whose rows are model.stride
// long. They keep scores instead of back-pointers, and work out a predecessor only along the path.
// While the scores are exact (see narrowing.h), every kernel and SIMD target gives the same bits.
#pragma once

#include <span>

#include "lib/hmm/viterbi/score_tables.h"

namespace latent::hmm {

// Given the first of `rows`, computes one more for each symbol, which is a row of `emissions`.
void ForwardRows(const ScoreTables& model, const double* emissions, std::span<const Symbol> symbols,
                 double* rows);

// `path` has a state for each of the first of `rows`. Given the last, fills in the others.
// Of equally good predecessors it takes the lowest.
void TraceRows(const ScoreTables& model, const double* rows, std::span<State> path);

}  // namespace latent::hmm
