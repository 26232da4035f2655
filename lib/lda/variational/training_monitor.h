// What goes on between the updates of training: progress, perplexity, checkpoints, and the verdict
// on convergence. None of it affects the model.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/lda/checkpoint_store.h"
#include "lib/lda/variational/fitter.h"
#include "lib/lda/variational/online_model.h"

namespace latent::lda {

class TrainingMonitor {
 public:
  // Restores `model` from its checkpoint, if there is one.
  TrainingMonitor(OnlineModel& model, const TrainingJob& job, CheckpointStore& checkpoints);

  void AfterMinibatch(size_t documents);
  void AfterUpdate();
  void WarnUnlessConverged();

 private:
  double Perplexity();

  OnlineModel& model_;
  const TrainingJob& job_;
  const TrainOptions& options_;
  CheckpointStore& checkpoints_;
  uint64_t documents_done_ = 0;
  std::vector<std::vector<TermWeight>> sample_;  // Spread evenly over this rank's share.
  Fitter fitter_;
  double earlier_perplexity_ = 0;
};

}  // namespace latent::lda
