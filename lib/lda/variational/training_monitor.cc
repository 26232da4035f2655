#include "lib/lda/variational/training_monitor.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "lib/lda/variational/sample_perplexity.h"

namespace latent::lda {

TrainingMonitor::TrainingMonitor(OnlineModel& model, CheckpointStore& checkpoints)
    : model_(model),
      job_(model.job()),
      checkpoints_(checkpoints),
      length_(PlannedUpdates(job_.options, job_.documents), job_.until_settled,
              [this] { return Measure(); }),
      updates_per_pass_(1.0 * length_.end() / job_.options.passes) {
  const std::span<const float> rows = model.first_counts();
  const size_t topics = job_.options.topics;
  const auto restore = [&](const formats::LdaCheckpoint& saved) {
    length_.Restore(saved, 0);
    model_.Restore(saved);
    documents_done_ = model_.updates() / updates_per_pass_ * job_.documents;
  };
  checkpoints_.Resume(
      {.alpha = topics, .totals = topics, .rows = rows.size(), .added = model.Save().added.size()},
      rows, restore);
}

void TrainingMonitor::AfterMinibatch(size_t documents) {
  const uint64_t pass = documents_done_ / job_.documents + 1;
  const double passes = length_.end() / updates_per_pass_;
  documents_done_ += documents;
  job_.observer.Advance({.phase = "training",
                         .done = documents_done_,
                         .unit = "documents",
                         .fraction = 1.0 * documents_done_ / job_.documents / passes,
                         .detail = fmt::format("pass {} of {:.0f}", pass, std::ceil(passes))});
}

void TrainingMonitor::AfterUpdate() {
  length_.AfterStep(model_.updates());
  if (job_.options.eval_every > 0 && model_.updates() % job_.options.eval_every == 0) {
    job_.observer.Note(fmt::format("update {} of {}: perplexity {:.1f} on a sample of the corpus",
                                   model_.updates(), length_.end(), Measure().perplexity));
  }
  const Step step{model_.updates(), model_.updates() / updates_per_pass_,
                  [this] { return Measure().perplexity; }};
  const bool goes_on = !job_.options.after_step || job_.options.after_step(step);
  // A fit also stands still for a while before the topics have parted.
  if (!goes_on && step.number >= kMinUpdates) length_.EndBy(step.number);
  if (!checkpoints_.IsDue()) return;
  formats::LdaCheckpoint state = model_.Save();
  length_.SaveTo(state);
  checkpoints_.Write(state);
}

RunLength::Fit TrainingMonitor::Measure() const {
  const TopicView view = model_.view();
  return {SamplePerplexity(job_.corpus, view, job_.ranks),
          std::accumulate(view.alpha, view.alpha + view.scale.topics, job_.token_weight)};
}

}  // namespace latent::lda
