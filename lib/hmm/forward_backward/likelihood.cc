#include "lib/hmm/forward_backward/likelihood.h"

namespace latent::hmm {

void Likelihood::Extend(std::span<const Symbol> symbols) {
  is_empty_ &= symbols.empty();
  propagator_.Propagate(Direction::kForward, symbols, weights_);
}

double Likelihood::Finish() {
  const double log_probability = is_empty_ ? 0 : Sum(weights_).Log();
  weights_ = tables_.start;
  is_empty_ = true;
  return log_probability;
}

}  // namespace latent::hmm
