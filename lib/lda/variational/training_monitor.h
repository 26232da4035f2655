// What goes on between the updates of training: progress, checkpoints, and the decision to stop.
#pragma once

#include <cstdint>

#include "lib/lda/checkpoint_store.h"
#include "lib/lda/run_length.h"
#include "lib/lda/variational/online_model.h"

namespace latent::lda {

class TrainingMonitor {
 public:
  // Restores `model` from its checkpoint, if there is one.
  TrainingMonitor(OnlineModel& model, CheckpointStore& checkpoints);

  uint64_t updates_left() const { return length_.end() - model_.updates(); }
  // Call this when no update is left. Returns whether it has added some.
  bool GrowUnlessSettled() { return length_.GrowUnlessSettled(); }

  void AfterMinibatch(size_t documents);
  void AfterUpdate();

 private:
  RunLength::Fit Measure() const;

  OnlineModel& model_;
  const TrainingJob& job_;
  CheckpointStore& checkpoints_;
  RunLength length_;
  double updates_per_pass_;
  uint64_t documents_done_ = 0;
};

}  // namespace latent::lda
