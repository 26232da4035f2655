// Puts all of a rank's threads to work on one minibatch after another.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/training_job.h"
#include "lib/lda/variational/fitter.h"
#include "lib/lda/variational/minibatch.h"
#include "lib/lda/variational/minibatch_fit.h"
#include "lib/lda/variational/training_monitor.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

class MinibatchRunner {
 public:
  // With `pools_documents`, the M-step takes the documents of all ranks, and not only this one's.
  MinibatchRunner(const TrainingJob& job, MinibatchDealer& dealer, TrainingMonitor& monitor,
                  bool pools_documents);

  // The E-step of the next minibatch. Returns its number of documents, on all ranks.
  uint64_t FitNext(const TopicView& view);

  // The terms of the M-step's documents, in rising order.
  std::span<const uint32_t> terms() const { return ForMStep().terms; }

  // The M-step: every run of MinibatchFit::MStep, and then its AddTo.
  void MStep(float step, float* rows, SufficientStats& stats,
             std::span<const uint32_t> row_of_term = {});

 private:
  const Minibatch& ForMStep() const { return pools_documents_ ? pooled_ : batch_; }
  parallel::ThreadPool& Pool();

  const TrainingJob& job_;
  MinibatchDealer& dealer_;
  TrainingMonitor& monitor_;
  bool pools_documents_;
  WordIndexer indexer_;
  parallel::ThreadPool alone_{1};
  std::vector<Fitter> fitters_;
  Minibatch batch_;
  Minibatch next_batch_;
  Minibatch pooled_;
  MinibatchFit fit_;
};

}  // namespace latent::lda
