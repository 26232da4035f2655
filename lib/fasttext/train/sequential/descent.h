// The epochs as fastText has them on one thread: example by example, and to the same bytes.
#pragma once

#include "lib/data/context.h"
#include "lib/fasttext/train/job/training_job.h"

namespace latent::fasttext::sequential {

// Returns the mean loss near the end, or NaN if no example taught anything.
double Descend(const TrainingJob& job, MutableRows input, MutableRows output,
               data::Context& context);

}  // namespace latent::fasttext::sequential
