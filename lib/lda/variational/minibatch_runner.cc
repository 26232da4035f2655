#include "lib/lda/variational/minibatch_runner.h"

#include <utility>

namespace latent::lda {

MinibatchRunner::MinibatchRunner(const TrainingJob& job, MinibatchDealer& dealer,
                                 TrainingMonitor& monitor, bool pools_documents)
    : job_(job),
      dealer_(dealer),
      monitor_(monitor),
      pools_documents_(pools_documents),
      indexer_(job.corpus.terms()),
      fitters_(job.pool.size()) {
  DealNext();
}

// Dealing the next minibatch is serial work, so it runs beside the E-step as one more task.
uint64_t MinibatchRunner::FitNext(const TopicView& view) {
  std::swap(batch_, next_batch_);
  fit_.Start(batch_, view, job_);
  Pool().For(1 + batch_.documents.runs(), [&](size_t task, int worker) {
    if (task == 0) return DealNext();
    fit_.EStep(task - 1, fitters_[worker]);
  });
  const auto documents =
      static_cast<uint64_t>(job_.ranks.SumOf(static_cast<double>(batch_.documents.size())));
  monitor_.AfterMinibatch(documents);
  if (pools_documents_) fit_.Gather(job_.ranks, indexer_, pooled_);
  return documents;
}

void MinibatchRunner::MStep(float step, float* rows, SufficientStats& stats,
                            std::span<const uint32_t> row_of_term) {
  Pool().For(ForMStep().occurrences.runs(), [&](size_t run, int worker) {
    fit_.MStep(run, step, rows, fitters_[worker], row_of_term);
  });
  fit_.AddTo(stats);
}

void MinibatchRunner::DealNext() {
  dealer_.Next(next_batch_);
  if (!pools_documents_) indexer_.Index(next_batch_);
}

// Waking a thread on a busy machine takes longer than a tiny minibatch does.
parallel::ThreadPool& MinibatchRunner::Pool() {
  constexpr size_t kMinCells = 1 << 16;
  const size_t cells = batch_.documents.items.size() * RowSize(job_.options.topics);
  return cells >= kMinCells ? job_.pool : alone_;
}

}  // namespace latent::lda
