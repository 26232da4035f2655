#include "lib/lda/gibbs/count_histograms.h"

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

void Histogram::Add(int64_t value) {
  constexpr int64_t kMinLarge = 1024;
  total_ += static_cast<double>(value);
  if (value >= kMinLarge) {
    ++large_[value];
    return;
  }
  if (value >= std::ssize(small_)) small_.resize(value + 1);
  ++small_[value];
}

double Histogram::SumOfRises(double (*function)(double), double prior) const {
  const double at_prior = function(prior);
  double sum = 0;
  const auto add = [&](double value, double times) {
    if (times > 0) sum += times * (function(value + prior) - at_prior);
  };
  for (size_t value = 1; value < small_.size(); ++value) add(value, small_[value]);
  for (const auto& [value, times] : large_) add(value, times);
  return sum;
}

CountHistograms::CountHistograms(Sampler& sampler, uint32_t topics, parallel::Ranks& ranks)
    : ranks_(ranks), in_documents_(topics) {
  sampler.VisitDocuments([&](std::span<const Cell> cells) {
    int64_t length = 0;
    for (const Cell& cell : cells) {
      in_documents_[cell.topic].Add(cell.count);
      length += cell.count;
    }
    lengths_.Add(length);
  });
  sampler.VisitTerms([&](std::span<const Cell> cells) {
    for (const Cell& cell : cells) in_terms_.Add(cell.count);
    ++terms_;
  });
  for (const int64_t total : sampler.Totals()) totals_.Add(total);
}

// The terms count more tokens than the documents do when a model is being added to.
double CountHistograms::LogLikelihood(const Priors& priors) const {
  double of_topics = -lengths_.SumOfRises(LogGamma, SumOf(priors.alpha));
  for (size_t k = 0; k < in_documents_.size(); ++k) {
    of_topics += in_documents_[k].SumOfRises(LogGamma, priors.alpha[k]);
  }
  of_topics = ranks_.SumOf(of_topics);
  const double of_terms = in_terms_.SumOfRises(LogGamma, priors.eta) -
                          totals_.SumOfRises(LogGamma, priors.eta * terms_);
  return of_topics / ranks_.SumOf(lengths_.total()) + of_terms / totals_.total();
}

void CountHistograms::LearnAlpha(Priors& priors) const {
  std::vector<float>& alpha = priors.alpha;
  std::vector<double> due(alpha.size());
  for (int step = 0; step < kFixedPointSteps; ++step) {
    for (size_t k = 0; k < alpha.size(); ++k) {
      due[k] = alpha[k] * in_documents_[k].SumOfRises(Digamma, alpha[k]);
    }
    ranks_.Sum(due);
    const double exposure = ranks_.SumOf(lengths_.SumOfRises(Digamma, SumOf(alpha)));
    for (size_t k = 0; k < alpha.size(); ++k) alpha[k] = MovePrior(alpha[k], due[k], exposure, 1);
  }
}

void CountHistograms::LearnEta(Priors& priors) const {
  double& eta = priors.eta;
  for (int step = 0; step < kFixedPointSteps; ++step) {
    eta = MovePrior(eta, eta * in_terms_.SumOfRises(Digamma, eta),
                    terms_ * totals_.SumOfRises(Digamma, eta * terms_), 1);
  }
}

}  // namespace latent::lda::gibbs
