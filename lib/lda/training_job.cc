#include "lib/lda/training_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "lib/parallel/resources.h"

namespace latent::lda {

std::vector<double> SumTermTotals(const Corpus& partition, parallel::Ranks& ranks) {
  std::vector<double> totals(partition.term_totals().begin(), partition.term_totals().end());
  ranks.Sum(totals);
  return totals;
}

// A round of Gibbs sampling waits for all its threads, so those without a CPU would only delay it.
TrainingJob::TrainingJob(const Corpus& partition, const TrainOptions& given, data::Context& context,
                         const formats::TopicModel* base_model, parallel::Ranks& all_ranks)
    : pool(context.pool(given.algorithm == Algorithm::kGibbs ? parallel::UsableCpus()
                                                             : context.threads)),
      observer(context.observer()),
      resources(context),
      ranks(all_ranks),
      corpus(partition),
      base(base_model),
      documents(static_cast<uint64_t>(ranks.SumOf(static_cast<double>(partition.documents())))),
      term_totals(SumTermTotals(partition, ranks)),
      token_weight(std::min(1.0, tokens() / ranks.SumOf(static_cast<double>(partition.entries())))),
      options(WithDefaults(given, documents)),
      until_settled((given.algorithm == Algorithm::kGibbs ? given.sweeps : given.passes) == 0) {
  // With less, there could be a minibatch to which no rank brings a document.
  options.chunksize = std::max<uint32_t>(options.chunksize, ranks.size());
  fingerprint = Fingerprint(options);  // Stored checkpoints have the default priors unscaled.
  if (given.eta == 0) options.eta = std::max(options.eta * token_weight, kMinPrior);
  if (given.alpha.empty()) {
    for (float& alpha : options.alpha) alpha = std::max(alpha * token_weight, kMinPrior);
  }
}

double TrainingJob::tokens() const { return std::reduce(term_totals.begin(), term_totals.end()); }

double TrainingJob::PriorTokens(std::span<const float> alpha, double eta) const {
  const double terms = term_totals.size() - std::ranges::count(term_totals, 0.0);
  return std::max(std::accumulate(alpha.begin(), alpha.end(), 0.0) * documents,
                  eta * terms * options.topics);
}

void TrainingJob::NoteTraffic(uint64_t bytes_before, double steps, std::string_view step) const {
  if (ranks.size() == 1) return;
  const auto bytes = static_cast<double>(ranks.bytes_exchanged() - bytes_before);
  observer.Note(fmt::format("{} ranks exchanged {:.3g} MB for each {}", ranks.size(),
                            bytes / std::max(steps, 1.0) / 1e6, step));
}

}  // namespace latent::lda
