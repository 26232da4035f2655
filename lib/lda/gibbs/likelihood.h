// The likelihood of a sampler's state, as a function of the priors.
#pragma once

#include <cstdint>

#include "lib/lda/gibbs/histogram.h"
#include "lib/lda/gibbs/sampler.h"
#include "lib/parallel/ranks.h"

namespace latent::lda::gibbs {

// It takes in the documents of all ranks.
class Likelihood {
 public:
  Likelihood(Sampler& sampler, uint32_t terms, parallel::Ranks& ranks);

  // ln p(tokens, their topics), for each token. MALLET prints the same as LL/token.
  double LogPerToken(const Priors& priors) const;

  // Steps towards the priors that make the counts most likely, by Minka's fixed point.
  void LearnAlpha(Priors& priors) const;
  void LearnEta(Priors& priors) const;

 private:
  parallel::Ranks& ranks_;
  uint32_t terms_;
  CountHistograms counts_;
  Histogram totals_;
};

}  // namespace latent::lda::gibbs
