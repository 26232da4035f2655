#include "lib/lda/variational/online_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/lda/prior_evidence.h"
#include "lib/simd/rounding.h"

namespace latent::lda {
namespace {

// The fixed point closes in slowly by itself, so it needs less damping than the counts do.
constexpr double kPriorStep = 0.5;

}  // namespace

OnlineModel::OnlineModel(const TrainingJob& job)
    : job_(job),
      options_(job.options),
      total_updates_(TotalUpdates(options_, job.documents)),
      counts_(job.base != nullptr
                  ? TopicCounts(*job.base, job.corpus.terms(), options_.eta)
                  : TopicCounts(job.term_totals, options_.topics, options_.eta,
                                simd::Random(options_.seed).Fork(kFirstCountsStream), job.pool)),
      alpha_(RowSize(options_.topics)) {
  std::copy(options_.alpha.begin(), options_.alpha.end(), alpha_.begin());
}

double OnlineModel::NextWeight() const {
  return std::pow(options_.offset + updates_, -options_.decay);
}

// The documents stand in for the whole corpus, with a weight that falls as training goes on.
TopicCounts::Blend OnlineModel::NextBlend(uint64_t documents) const {
  constexpr double kMinKept = 1e-6;
  return {.keep = std::max(1 - NextWeight(), kMinKept),
          .gain = NextWeight() * job_.documents / documents};
}

void OnlineModel::FinishUpdate(const UpdateTotals& totals, parallel::ThreadPool& pool) {
  counts_.FinishUpdate(NextBlend(totals.documents), totals.tokens, pool);
  // Topics that have not yet parted would call for priors that keep them together.
  if (++updates_ <= std::min(kMinUpdates, total_updates_ / 2)) return;
  if (options_.learn_alpha) LearnAlpha(totals);
  if (options_.learn_eta) LearnEta();
}

void OnlineModel::LearnAlpha(const UpdateTotals& totals) {
  const double step = std::min(kPriorStep, 2 * NextWeight());
  for (size_t k = 0; k < options_.topics; ++k) {
    alpha_[k] = MovePrior(alpha_[k], totals.due_to_alpha[k], totals.exposure, step);
  }
}

// Every update looks at another sample of the terms, so its cost does not follow the vocabulary.
void OnlineModel::LearnEta() {
  constexpr size_t kSample = 512;
  const size_t stride = simd::DivideUp(job_.corpus.terms(), kSample);
  const TopicScale scale = counts_.scale();
  const double eta = counts_.eta();
  double due = 0;
  size_t sampled = 0;
  for (size_t term = updates_ % stride; term < job_.corpus.terms(); term += stride, ++sampled) {
    for (size_t k = 0; k < scale.topics; ++k)
      due += TokensDueToPrior(scale.scale * Row(term)[k], eta);
  }
  double exposure = 0;
  for (const double total : counts_.totals())
    exposure += Exposure(total, eta * job_.corpus.terms());
  counts_.set_eta(MovePrior(eta, due / sampled, exposure, kPriorStep));
}

formats::LdaCheckpoint OnlineModel::Save() const {
  formats::LdaCheckpoint checkpoint{.head = {.updates = updates_},
                                    .alpha = {alpha_.data(), options_.topics}};
  counts_.SaveTo(checkpoint);
  return checkpoint;
}

void OnlineModel::Restore(const formats::LdaCheckpoint& checkpoint) {
  updates_ = std::min(checkpoint.head.updates, total_updates_);
  std::copy(checkpoint.alpha.begin(), checkpoint.alpha.end(), alpha_.begin());
  counts_.Restore(checkpoint);
}

formats::TopicModel OnlineModel::IntoModel(parallel::ThreadPool& pool) && {
  formats::TopicModel model = std::move(counts_).IntoModel(job_.term_totals, pool);
  model.updates = updates_;
  model.alpha.assign(alpha_.data(), alpha_.data() + options_.topics);
  return model;
}

}  // namespace latent::lda
