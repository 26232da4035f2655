// The probability of a sequence over all paths, from symbols that arrive in parts.
#pragma once

#include <span>

#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/hmm/forward_backward/propagator.h"

namespace latent::hmm {

// The chain outlives it.
class Likelihood {
 public:
  explicit Likelihood(const ProbTables& chain)
      : chain_(chain), carrier_(chain), weights_(chain.start) {}

  void Extend(std::span<const Symbol> symbols);

  // Returns the natural logarithm, or minus infinity, and starts a new sequence.
  double Finish();

 private:
  const ProbTables& chain_;
  Propagator carrier_;
  Weights weights_;
  bool is_empty_ = true;
};

}  // namespace latent::hmm
