// The epochs, in minibatches: one seed gives one model on any number of threads.
#pragma once

#include "lib/data/context.h"
#include "lib/fasttext/train/job/training_job.h"

namespace latent::fasttext::minibatch {

// The matrices are laid out as Learner needs them. Returns the mean loss near the end, or NaN if
// there was no example.
double Descend(const TrainingJob& job, MutableRows input, MutableRows output,
               data::Context& context);

}  // namespace latent::fasttext::minibatch
