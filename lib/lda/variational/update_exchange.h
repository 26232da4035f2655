// The ways in which the tokens of an update, from all ranks, get into each rank's model.
#pragma once

#include <memory>

#include "lib/lda/training_job.h"
#include "lib/lda/variational/minibatch_fit.h"
#include "lib/lda/variational/minibatch_runner.h"
#include "lib/lda/variational/online_model.h"

namespace latent::lda {

class Route {
 public:
  virtual ~Route() = default;

  // That of the team which it is to be given.
  virtual Team::Scope scope() const = 0;

  // Fits the documents of one update and adds their tokens to the model's rows. In `totals`, the
  // documents and tokens are then those of all ranks, and the evidence on alpha is this rank's.
  virtual void AddTokens(Team& team, OnlineModel& model, UpdateTotals& totals) = 0;
};

// The cheapest for this job, which outlives it.
std::unique_ptr<Route> ChooseRoute(const TrainingJob& job);

}  // namespace latent::lda
