#include "lib/lda/gibbs/likelihood.h"

#include <numeric>

#include "lib/lda/gamma.h"
#include "lib/lda/prior_evidence.h"

namespace latent::lda::gibbs {
namespace {

constexpr int kFixedPointSteps = 5;

double SumOf(const std::vector<float>& alpha) {
  return std::accumulate(alpha.begin(), alpha.end(), 0.0);
}

}  // namespace

Likelihood::Likelihood(Sampler& sampler, uint32_t terms, parallel::Ranks& ranks)
    : ranks_(ranks), terms_(terms), counts_(sampler.Histograms()) {
  for (const int64_t total : sampler.Totals()) totals_.Add(total);
}

// The terms count more tokens than the documents do when a model is being added to.
double Likelihood::LogPerToken(const Priors& priors) const {
  double of_topics = -counts_.lengths.SumOfRises(LogGamma, SumOf(priors.alpha));
  for (size_t k = 0; k < counts_.in_documents.size(); ++k) {
    of_topics += counts_.in_documents[k].SumOfRises(LogGamma, priors.alpha[k]);
  }
  of_topics = ranks_.SumOf(of_topics);
  const double of_terms = counts_.in_terms.SumOfRises(LogGamma, priors.eta) -
                          totals_.SumOfRises(LogGamma, priors.eta * terms_);
  return of_topics / ranks_.SumOf(counts_.lengths.total()) + of_terms / totals_.total();
}

void Likelihood::LearnAlpha(Priors& priors) const {
  std::vector<float>& alpha = priors.alpha;
  std::vector<double> due(alpha.size());
  for (int step = 0; step < kFixedPointSteps; ++step) {
    for (size_t k = 0; k < alpha.size(); ++k) {
      due[k] = alpha[k] * counts_.in_documents[k].SumOfRises(Digamma, alpha[k]);
    }
    ranks_.Sum(due);
    const double exposure = ranks_.SumOf(counts_.lengths.SumOfRises(Digamma, SumOf(alpha)));
    for (size_t k = 0; k < alpha.size(); ++k) alpha[k] = MovePrior(alpha[k], due[k], exposure, 1);
  }
}

void Likelihood::LearnEta(Priors& priors) const {
  double& eta = priors.eta;
  for (int step = 0; step < kFixedPointSteps; ++step) {
    eta = MovePrior(eta, eta * counts_.in_terms.SumOfRises(Digamma, eta),
                    terms_ * totals_.SumOfRises(Digamma, eta * terms_), 1);
  }
}

}  // namespace latent::lda::gibbs
