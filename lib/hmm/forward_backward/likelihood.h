// The probability of a sequence over all paths, from frames that arrive in parts.
#pragma once

#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/hmm/forward_backward/propagator.h"

namespace latent::hmm {

// The tables outlive this object.
class Likelihood {
 public:
  explicit Likelihood(const ProbTables& tables)
      : tables_(tables), propagator_(tables), weights_(tables.start) {}

  void Extend(Frames frames) {
    is_empty_ &= frames.empty();
    propagator_.Propagate(Direction::kForward, frames, weights_);
  }

  // Returns the natural logarithm, or minus infinity, and starts a new sequence.
  double Finish() {
    const double log_probability = is_empty_ ? 0 : Sum(weights_).Log();
    weights_ = tables_.start;
    is_empty_ = true;
    return log_probability;
  }

 private:
  const ProbTables& tables_;
  Propagator propagator_;
  Weights weights_;
  bool is_empty_ = true;
};

}  // namespace latent::hmm
