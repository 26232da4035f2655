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

  // The scope that the runner of AddTokens must have.
  virtual MinibatchRunner::Scope scope() const = 0;

  // Fits the documents of one update and adds their tokens to the model's rows. In `stats`, the
  // documents and tokens are then summed over all ranks, and the evidence on alpha is this rank's.
  virtual void AddTokens(MinibatchRunner& runner, OnlineModel& model, SufficientStats& stats) = 0;
};

// Picks the cheapest exchange for the job, which must outlive it.
std::unique_ptr<UpdateExchange> ChooseExchange(const TrainingJob& job);

}  // namespace latent::lda
