// Fits a model to sequences whose states are unknown, by expectation maximisation (EM).
#pragma once

#include "formats/hmm/hmm_parameters.h"
#include "lib/data/context.h"
#include "lib/hmm/train/observations.h"
#include "lib/hmm/train/train_options.h"

namespace latent::hmm {

struct Trained {
  bool has_collapsed() const { return unearned > 1; }

  formats::HmmParameters model;
  double log_likelihood = 0;
  double unearned = 0;  // The part of that which is due to a collapse; see DensityEstimator.
};

// Returns the most likely of the models that the starts lead to, less what a collapse gained. An
// initial model must have the symbols or the type of the observations. Options out of range are an
// OptionError. Observations without a transition, and a sequence that the initial model cannot
// produce, are DataErrors.
Trained TrainBaumWelch(const Observations& observations, const TrainOptions& options,
                       data::Context& context);

}  // namespace latent::hmm
