// Carries weights across any number of symbols in little memory, and so finds likelihoods.
#pragma once

#include <cstddef>
#include <span>

#include "lib/hmm/sums/chain.h"
#include "lib/hmm/sums/lattice.h"
#include "lib/hmm/sums/weight.h"

namespace latent::hmm {

// Works in doubles wherever they stay in range. The result is what Weights alone would give, so it
// does not depend on how the symbols are divided among the calls. Each thread has its own.
class Carrier {
 public:
  explicit Carrier(const Chain& chain);

  static size_t Bytes(const Chain& chain);  // The most that it allocates.

  void Carry(Direction direction, std::span<const Symbol> symbols, Weights& weights);

 private:
  size_t run_length_;
  Lattice<double> fast_;
  Lattice<Weight> wide_;
};

// The probability of a sequence over all paths. The chain outlives it.
class Likelihood {
 public:
  explicit Likelihood(const Chain& chain) : chain_(chain), carrier_(chain), weights_(chain.start) {}

  void Extend(std::span<const Symbol> symbols);

  // Returns the natural logarithm, or kImpossible, and starts a new sequence.
  double Finish();

 private:
  const Chain& chain_;
  Carrier carrier_;
  Weights weights_;
  bool is_empty_ = true;
};

}  // namespace latent::hmm
