// Training by Gibbs sampling: the sweeps, and all that goes on between them.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/lda/checkpoint_store.h"
#include "lib/lda/training_job.h"

namespace latent::lda::gibbs {

// Sets the counts, which are the mean of the last few sweeps, the priors and the number of sweeps.
formats::TopicModel Train(const TrainingJob& job, CheckpointStore& checkpoints);

}  // namespace latent::lda::gibbs
