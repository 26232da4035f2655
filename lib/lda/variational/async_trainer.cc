#include "lib/lda/variational/async_trainer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "lib/lda/variational/minibatch_fit.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

// A minibatch with its own copy of all that it needs from the model.
class Job {
 public:
  void Prepare(MinibatchDealer& dealer, WordIndexer& indexer, const OnlineModel& model) {
    dealer.Next(batch_);
    indexer.Index(batch_);
    terms_ = batch_.terms;
    const TopicView source = model.view();
    row_size_ = RowSize(source.scale.topics);
    copy_.Reserve((terms_.size() + 2) * row_size_);
    const auto copy_row = [&](const float* row, size_t to) {
      return std::copy_n(row, row_size_, copy_.data() + to * row_size_) - row_size_;
    };
    for (size_t i = 0; i < terms_.size(); ++i) {
      float* own = copy_.data() + i * row_size_;
      if (const float* row = source.Row(terms_[i], own); row != own) copy_row(row, i);
    }
    TopicView view{source.scale, copy_.data(), copy_row(source.alpha, terms_.size())};
    view.scale.totals = copy_row(source.scale.totals, terms_.size() + 1);
    fit_.Start(batch_, view, model.job());
    fit_.StartMStep();
  }

  void Fit(Fitter& fitter) {
    NumberTermsFromZero();
    tokens_.Reserve(terms_.size() * row_size_);
    std::fill_n(tokens_.data(), terms_.size() * row_size_, 0.0F);
    for (size_t run = 0; run < batch_.documents.runs(); ++run) fit_.EStep(run, fitter);
    for (size_t run = 0; run < batch_.occurrences.runs(); ++run) {
      fit_.MStep(run, 1, tokens_.data(), fitter);
    }
  }

  // Returns the minibatch's number of documents.
  size_t MergeInto(OnlineModel& model) const {
    SufficientStats stats(model.job().options.topics);
    fit_.AddTo(stats);
    const float step = model.RowStep(stats.documents);
    for (size_t i = 0; i < terms_.size(); ++i) {
      AddScaled({tokens_.data() + i * row_size_, row_size_}, step, model.Row(terms_[i]));
    }
    parallel::ThreadPool alone(1);
    model.FinishUpdate(stats, alone);
    return stats.documents;
  }

 private:
  void NumberTermsFromZero() {
    for (uint32_t i = 0; i < terms_.size(); ++i) {
      batch_.terms[i] = i;
      for (const Occurrence& at : batch_.occurrences[i]) batch_.documents.items[at.entry].term = i;
    }
  }

  Minibatch batch_;
  std::vector<uint32_t> terms_;  // The model's number for each of the minibatch's terms.
  size_t row_size_ = 0;
  simd::AlignedArray<float> copy_;  // The row of each term, then alpha, then the totals.
  simd::AlignedArray<float> tokens_;
  MinibatchFit fit_;
};

}  // namespace

// Only the writing stage touches the model. It refills the job that it has merged, so a worker
// that is free finds a job ready and takes no lock.
void TrainAsynchronously(OnlineModel& model, MinibatchDealer& dealer, TrainingMonitor& monitor) {
  parallel::ThreadPool& pool = model.job().pool;
  WordIndexer indexer(model.job().term_totals);
  uint64_t unread = monitor.updates_left();
  std::vector<Job> jobs(std::min<uint64_t>(parallel::PipelineDepth(pool), unread));
  std::vector<Fitter> fitters(pool.size());
  for (Job& job : jobs) job.Prepare(dealer, indexer, model);
  const auto merge = [&](size_t slot) {
    monitor.AfterMinibatch(jobs[slot].MergeInto(model));
    monitor.AfterUpdate();
    if (monitor.updates_left() >= jobs.size()) jobs[slot].Prepare(dealer, indexer, model);
  };
  parallel::RunSlots(pool,
                     {.read = [&](size_t /*slot*/) { return unread-- > 0; },
                      .work = [&](size_t slot, int worker) { jobs[slot].Fit(fitters[worker]); },
                      .write = merge});
}

}  // namespace latent::lda
