#include "lib/lda/variational/online_model.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "lib/lda/prior_evidence.h"
#include "lib/lda/variational/empty_topics.h"
#include "lib/simd/rounding.h"

namespace latent::lda {
namespace {

// The fixed point closes in slowly by itself, so it needs less damping than the counts do.
constexpr double kPriorStep = 0.5;

// Topics that start close together part by the data, and not by the noise. But that takes more
// updates than a short run has. Under heavy priors, what is left of the noise would pass for
// topics.
float FirstNoise(const TrainingJob& job) {
  const bool is_short = PlannedUpdates(job.options, job.documents) < kMinUpdates;
  return is_short && !job.IsOutweighedBy(job.options.alpha, job.options.eta) ? 0.99F : 0.17F;
}

std::vector<LentTokens> LentToUpdate(const TrainingJob& job) {
  std::vector<LentTokens> lent = SeedEmptyTopics(job);
  lent.insert(lent.end(), job.seed_prior.begin(), job.seed_prior.end());
  return lent;
}

}  // namespace

OnlineModel::OnlineModel(const TrainingJob& job)
    : job_(job),
      options_(job.options),
      counts_(
          job.base != nullptr
              ? TopicCounts(*job.base, LentToUpdate(job), job.term_totals, options_.eta, job.pool)
              : TopicCounts(job.term_totals, options_.topics, options_.eta, FirstNoise(job),
                            simd::Random(options_.seed).Fork(kFirstCountsStream), job.pool)),
      alpha_(RowSize(options_.topics)) {
  std::copy(options_.alpha.begin(), options_.alpha.end(), alpha_.begin());
  if (job.base == nullptr) counts_.SetPrior(job.seed_prior);
}

double OnlineModel::NextWeight() const {
  return std::pow(options_.offset + updates_, -options_.decay);
}

// The documents stand in for the whole corpus, with a weight that falls as training goes on.
TopicCounts::Blend OnlineModel::NextBlend(uint64_t documents) const {
  constexpr double kMinKept = 1e-6;
  // A start from topics counts for the documents that it has seen, and is not to be washed out. But
  // a learnt prior is right only if the topics can follow it.
  const double updates_to_forget = options_.learn_alpha || options_.learn_eta ? 4 : 48;
  const bool is_damped = job_.start_share > 0 && options_.schedule != Schedule::kBatch;
  const double most = is_damped ? std::min(0.5, 1 / (updates_to_forget * job_.start_share)) : 1;
  const double weight = std::min(NextWeight(), most);
  return {.keep = std::max(1 - weight, kMinKept), .gain = weight * job_.documents / documents};
}

void OnlineModel::FinishUpdate(const SufficientStats& stats, parallel::ThreadPool& pool) {
  counts_.FinishUpdate(NextBlend(stats.documents), stats.tokens, pool);
  // Topics that have not yet parted would call for priors that keep them together.
  if (++updates_ <= std::min(kMinUpdates, PlannedUpdates(options_, job_.documents) / 2)) return;
  if (options_.learn_alpha) LearnAlpha(stats);
  if (options_.learn_eta) LearnEta();
}

// Online EM. In a pair, the second token draws topic k afresh or copies the first one's topic, with
// odds of alpha[k] to one token. So alpha is also the running average of those outcomes.
void OnlineModel::LearnAlpha(const SufficientStats& stats) {
  const std::vector<double>& outcomes = stats.pair_outcomes;
  const double pairs = std::reduce(outcomes.begin(), outcomes.end());
  if (pairs == 0) return;
  const double step = std::min(kPriorStep, 2 * NextWeight());
  const double token = job_.token_weight;
  const double old_weight = (1 - step) / std::accumulate(alpha_.begin(), alpha_.end(), token);
  const double copied = old_weight * token + step * outcomes.back() / pairs;
  for (size_t k = 0; k < options_.topics; ++k) {
    const double fresh = old_weight * alpha_[k] + step * outcomes[k] / pairs;
    alpha_[k] = std::clamp(token * fresh / copied, kMinPrior, kMaxPrior);
  }
}

// Every update looks at another sample of the terms, so its cost does not follow the vocabulary.
// The arithmetic counts in tokens, whatever they weigh.
void OnlineModel::LearnEta() {
  constexpr size_t kSample = 512;
  const size_t stride = simd::DivideUp(job_.corpus.terms(), kSample);
  const double token = job_.token_weight;
  const double eta = counts_.eta() / token;
  double due = 0;
  size_t sampled = 0;
  simd::AlignedArray<float> spare(RowSize(options_.topics));
  for (size_t term = updates_ % stride; term < job_.corpus.terms(); term += stride, ++sampled) {
    // Other terms of an update have only their base.
    const std::span<const float> row(job_.term_totals[term] > 0
                                         ? view().Row(term, spare.data())
                                         : &first_counts()[term * spare.size()],
                                     options_.topics);
    const std::span<const float> base = counts_.BaseOf(term);
    const double tokens = std::accumulate(base.begin(), base.end(), job_.term_totals[term]) / token;
    const double row_sum = std::accumulate(row.begin(), row.end(), 0.0);
    if (row_sum == 0) continue;
    for (const float stored : row) due += TokensDueToPrior(tokens, stored / row_sum, eta);
  }
  double exposure = 0;
  for (const double total : counts_.totals()) {
    exposure += Exposure(total / token, eta * job_.corpus.terms());
  }
  counts_.set_eta(MovePrior(counts_.eta(), token * due / sampled, exposure, kPriorStep));
}

formats::LdaCheckpoint OnlineModel::Save() const {
  formats::LdaCheckpoint checkpoint{.head = {.updates = updates_},
                                    .alpha = {alpha_.data(), options_.topics}};
  counts_.SaveTo(checkpoint);
  return checkpoint;
}

void OnlineModel::Restore(const formats::LdaCheckpoint& checkpoint) {
  updates_ = checkpoint.head.updates;
  std::copy(checkpoint.alpha.begin(), checkpoint.alpha.end(), alpha_.begin());
  counts_.Restore(checkpoint);
}

formats::TopicModel OnlineModel::IntoModel(parallel::ThreadPool& pool) && {
  const double eta = counts_.eta();
  const auto rows = std::make_shared<simd::AlignedArray<float>>(
      std::move(counts_).IntoCounts(job_.term_totals, pool));
  const std::span<float> counts(rows->data(), size_t{job_.corpus.terms()} * options_.topics);
  std::vector<float> alpha(alpha_.data(), alpha_.data() + options_.topics);
  job_.NumberBySize(counts, alpha);
  return {.topics = options_.topics,
          .terms = job_.corpus.terms(),
          .updates = updates_,
          .eta = eta,
          .alpha = std::move(alpha),
          .counts = counts,
          .storage = rows};
}

}  // namespace latent::lda
