// Learning a Dirichlet prior by Minka's fixed point, which sets it to the ratio of two sums.
#pragma once

#include <algorithm>
#include <cmath>

#include "lib/lda/gamma.h"
#include "lib/lda/options.h"

namespace latent::lda {

// Summed over cells, the numerator: how many of a cell's tokens are due to the prior and not to
// each other. The cell's count is binomial: each of `tokens` lies in it with this probability
// (after Teh, Kurihara and Welling, 2008). Putting the mean in its place would drive priors up
// without end.
inline double TokensDueToPrior(double tokens, double probability, double prior) {
  constexpr double kSeldomTwo = 0.01;
  const double mean = tokens * probability;
  if (mean < kSeldomTwo || tokens <= 1) return mean;
  const double occupied = -std::expm1(tokens * std::log1p(-probability));
  return occupied * prior * (Digamma(prior + mean / occupied) - Digamma(prior));
}

// Summed over groups of cells, the denominator.
inline double Exposure(double tokens, double prior_sum) {
  return Digamma(tokens + prior_sum) - Digamma(prior_sum);
}

// Goes `weight` of the way to the fixed point's next value.
inline double MovePrior(double prior, double due, double exposure, double weight) {
  if (exposure <= 0) return prior;
  return std::clamp(prior + weight * (due / exposure - prior), kMinPrior, kMaxPrior);
}

}  // namespace latent::lda
