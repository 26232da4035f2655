#include "lib/lda/variational/sample_perplexity.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace latent::lda {
namespace {

constexpr size_t kFolds = 8;

double LogLikelihood(std::span<const TermWeight> terms, const TopicView& view, Fitter& fitter) {
  const TopicScale& model = view.scale;
  std::vector<TermWeight> rest;
  double log_likelihood = 0;
  for (size_t fold = 0; fold < std::min(kFolds, terms.size()); ++fold) {
    rest.clear();
    for (size_t i = 0; i < terms.size(); ++i) {
      const float weight = terms[i].weight - (i % kFolds == fold ? 1.0F : 0.0F);
      if (weight > 0) rest.push_back({terms[i].term, weight});
    }
    const std::span<const float> theta = fitter.FitTheta(view, {.sweeps = 5, .threshold = 0}, rest);
    for (size_t i = fold; i < terms.size(); i += kFolds) {
      const float* row = view.Row(terms[i].term, fitter.Spare(model.topics));
      double sum = 0;
      for (size_t k = 0; k < model.topics; ++k) {
        sum += theta[k] * ((model.scale * row[k] + model.eta) / model.totals[k]);
      }
      log_likelihood += terms[i].weight * std::log(sum);
    }
  }
  return log_likelihood;
}

}  // namespace

double SamplePerplexity(const Corpus& partition, const TopicView& view, parallel::Ranks& ranks) {
  constexpr uint64_t kEntries = 8192;
  constexpr uint64_t kMinDocuments = 16;
  const uint64_t documents = partition.documents();
  const uint64_t wanted = kEntries * documents / std::max<uint64_t>(partition.entries(), 1);
  const uint64_t size = std::min(std::max(wanted, kMinDocuments), documents);
  Fitter fitter;
  Corpus::Block block;
  double log_likelihood = 0;
  double tokens = 0;
  for (uint64_t i = 0; i < size; ++i) {
    const uint64_t index = i * documents / size;
    const auto terms =
        partition.ReadBlock(index / Corpus::kBlockDocuments, block)[index % Corpus::kBlockDocuments]
            .terms;
    log_likelihood += LogLikelihood(terms, view, fitter);
    tokens += TokensOf(terms);
  }
  return std::exp(-ranks.SumOf(log_likelihood) / ranks.SumOf(tokens));
}

}  // namespace latent::lda
