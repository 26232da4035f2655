// Runs the forward or backward recursion across any number of symbols in little memory.
#pragma once

#include <cstddef>
#include <span>

#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/lattice.h"
#include "lib/hmm/forward_backward/prob_tables.h"

namespace latent::hmm {

// Works in doubles wherever they stay in range. The result is what ExtendedFloats give, so it
// does not depend on how the symbols are divided among the calls. Each thread has its own
// propagator.
class Propagator {
 public:
  explicit Propagator(const ProbTables& tables);

  static size_t BytesNeeded(const ProbTables& tables);  // The most that one allocates.

  void Propagate(Direction direction, std::span<const Symbol> symbols, Weights& weights);

 private:
  size_t run_length_;
  Lattice<double> fast_;
  Lattice<ExtendedFloat> wide_;
};

}  // namespace latent::hmm
