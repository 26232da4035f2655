#include "lib/lda/train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "lib/lda/gibbs/trainer.h"
#include "lib/lda/topics.h"
#include "lib/lda/variational/online_trainer.h"

namespace latent::lda {
namespace {

// Whether each term's probability, with this smoothing, is about the same in all topics. Those of
// the random start differ by a factor of 1.4, which only a very short run may be left with.
bool AreTopicsAlike(const formats::TopicModel& model, std::span<const double> sizes, double eta) {
  const double max_ratio = model.updates < 10 ? 1.1 : 1.5;
  std::vector<double> probabilities(model.topics);
  for (size_t term = 0; term < model.terms; ++term) {
    for (size_t k = 0; k < model.topics; ++k) {
      const double total = sizes[k] + eta * model.terms;
      probabilities[k] = total > 0 ? (model.CountsOf(term)[k] + eta) / total : 0;
    }
    const auto [least, most] = std::ranges::minmax(probabilities);
    if (most > max_ratio * least) return false;
  }
  return true;
}

// Identical topics are the right answer to documents that are all alike, so the priors must be
// heavy enough to be the cause.
void RefuseCollapse(const formats::TopicModel& model, const TrainingJob& job, double alpha_sum) {
  const double tokens = std::reduce(job.term_totals.begin(), job.term_totals.end());
  const double terms = model.terms - std::ranges::count(job.term_totals, 0.0);
  const double prior_tokens = std::max(alpha_sum * job.documents, model.eta * terms * model.topics);
  if (model.topics == 1 || job.documents == 1 || job.base != nullptr) return;
  if (prior_tokens <= 2 * tokens) return;
  const std::vector<double> sizes = TopicSizes(model);
  if (!AreTopicsAlike(model, sizes, 0) && !AreTopicsAlike(model, sizes, model.eta)) return;
  throw std::runtime_error(fmt::format(
      "the {} topics came out identical, since the priors weigh {:.3g} tokens and the corpus only "
      "{:.3g}; lower --topics, --alpha or --eta",
      model.topics, prior_tokens, tokens));
}

}  // namespace

formats::TopicModel TrainTopics(const TrainingJob& job, CheckpointStore& checkpoints) {
  formats::TopicModel model = job.options.algorithm == Algorithm::kGibbs
                                  ? gibbs::Train(job, checkpoints)
                                  : TrainOnline(job, checkpoints);
  const double alpha_sum = std::accumulate(model.alpha.begin(), model.alpha.end(), 0.0);
  job.observer.Note(fmt::format("alpha sums to {:.3g}, eta is {:.3g}", alpha_sum, model.eta));
  RefuseCollapse(model, job, alpha_sum);
  model.documents = job.documents;
  return model;
}

}  // namespace latent::lda
