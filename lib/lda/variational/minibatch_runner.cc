#include "lib/lda/variational/minibatch_runner.h"

#include <utility>

namespace latent::lda {

MinibatchRunner::MinibatchRunner(const TrainingJob& job, MinibatchDealer& dealer,
                                 TrainingMonitor& monitor, bool pools_documents)
    : job_(job),
      dealer_(dealer),
      monitor_(monitor),
      pools_documents_(pools_documents),
      indexer_(job.term_totals, simd::DivideUp(job.pool.size(), 2)),
      fitters_(job.pool.size()) {
  dealer_.Next(next_batch_);
}

// Beside the E-step, further tasks deal the next minibatch and lay out this one for its M-step.
uint64_t MinibatchRunner::FitNext(const TopicView& view) {
  std::swap(batch_, next_batch_);
  fit_.Start(batch_, view, job_);
  const size_t ranges = pools_documents_ ? 0 : indexer_.ranges();
  if (ranges > 0) indexer_.Start(batch_);
  Pool().For(1 + ranges + batch_.documents.runs(), [&](size_t task, int worker) {
    if (task == 0) return dealer_.Next(next_batch_);
    if (task <= ranges) return indexer_.IndexRange(task - 1, batch_);
    fit_.EStep(task - 1 - ranges, fitters_[worker]);
  });
  if (ranges > 0) indexer_.Finish(batch_);
  const auto documents =
      static_cast<uint64_t>(job_.ranks.SumOf(static_cast<double>(batch_.documents.size())));
  monitor_.AfterMinibatch(documents);
  if (pools_documents_) fit_.Gather(job_.ranks, indexer_, pooled_);
  return documents;
}

void MinibatchRunner::MStep(float step, float* rows, SufficientStats& stats,
                            std::span<const uint32_t> row_of_term) {
  fit_.StartMStep();
  Pool().For(ForMStep().occurrences.runs(), [&](size_t run, int worker) {
    fit_.MStep(run, step, rows, fitters_[worker], row_of_term);
  });
  fit_.AddTo(stats);
}

// Waking a thread on a busy machine takes longer than a tiny minibatch does.
parallel::ThreadPool& MinibatchRunner::Pool() {
  constexpr size_t kMinCells = 1 << 16;
  const size_t cells = batch_.documents.items.size() * RowSize(job_.options.topics);
  return cells >= kMinCells ? job_.pool : alone_;
}

}  // namespace latent::lda
