// How often each count occurs, which is all that the likelihood and the best priors depend on.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lib/lda/gibbs/sampler.h"
#include "lib/parallel/ranks.h"

namespace latent::lda::gibbs {

class Histogram {
 public:
  void Add(int64_t value);

  // The sum of function(value + prior) - function(prior), over all that were added.
  double SumOfRises(double (*function)(double), double prior) const;

  double total() const { return total_; }

 private:
  std::vector<int64_t> small_;  // Small values index this array.
  std::map<int64_t, int64_t> large_;
  double total_ = 0;
};

// The likelihood and the priors take in the documents of all ranks.
class CountHistograms {
 public:
  CountHistograms(Sampler& sampler, uint32_t topics, parallel::Ranks& ranks);

  // ln p(tokens, their topics), for each token. MALLET prints the same as LL/token.
  double LogLikelihood(const Priors& priors) const;

  // Steps towards the priors that make the counts most likely, by Minka's fixed point.
  void LearnAlpha(Priors& priors) const;
  void LearnEta(Priors& priors) const;

 private:
  parallel::Ranks& ranks_;
  uint32_t terms_ = 0;
  Histogram lengths_;
  std::vector<Histogram> in_documents_;  // A histogram for each topic.
  Histogram totals_;
  Histogram in_terms_;
};

}  // namespace latent::lda::gibbs
