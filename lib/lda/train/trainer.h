// Trains topics on a corpus in memory, by the algorithm that the options name.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/lda/checkpoint_store.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Sets the model's counts and priors, and its numbers of documents and updates. Throws if the
// priors have drowned the corpus, so that all topics are the same.
formats::TopicModel TrainTopics(const TrainingJob& job, CheckpointStore& checkpoints);

}  // namespace latent::lda
