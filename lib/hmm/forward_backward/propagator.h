// Carries weights across any number of symbols in little memory.
#pragma once

#include <cstddef>
#include <span>

#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/lattice.h"
#include "lib/hmm/forward_backward/prob_tables.h"

namespace latent::hmm {

// Works in doubles wherever they stay in range. The result is what Weights alone would give, so it
// does not depend on how the symbols are divided among the calls. Each thread has its own.
class Propagator {
 public:
  explicit Propagator(const ProbTables& chain);

  static size_t BytesNeeded(const ProbTables& chain);  // The most that it allocates.

  void Carry(Direction direction, std::span<const Symbol> symbols, Weights& weights);

 private:
  size_t run_length_;
  Lattice<double> fast_;
  Lattice<ExtendedFloat> wide_;
};

}  // namespace latent::hmm
