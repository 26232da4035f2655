// The ways in which the tokens of an update, from all ranks, get into each rank's model.
#pragma once

#include <memory>

#include "lib/lda/training_job.h"
#include "lib/lda/variational/minibatch_fit.h"
#include "lib/lda/variational/minibatch_runner.h"
#include "lib/lda/variational/online_model.h"

namespace latent::lda {

class UpdateExchange {
 public:
  virtual ~UpdateExchange() = default;

  // That of the team which it is to be given.
  virtual MinibatchRunner::Scope scope() const = 0;

  // Fits the documents of one update and adds their tokens to the model's rows. In `totals`, the
  // documents and tokens are then those of all ranks, and the evidence on alpha is this rank's.
  virtual void AddTokens(MinibatchRunner& team, OnlineModel& model, UpdateTotals& totals) = 0;
};

// The cheapest for this job, which outlives it.
std::unique_ptr<UpdateExchange> ChooseRoute(const TrainingJob& job);

}  // namespace latent::lda
