// Online collapsed variational Bayes (Foulds, Boyles, DuBois, Smyth and Welling, 2013).
//
// An update fits a minibatch's documents in parallel, and then updates its words in parallel. Each
// word sums its own occurrences in order, so the model does not depend on the number of threads.
// With several ranks, each brings its part of the minibatch, and all make the same update.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/lda/checkpoint_store.h"
#include "lib/lda/first_topics.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Sets the counts, the priors and the number of updates.
formats::TopicModel TrainOnline(const TrainingJob& job, CheckpointStore& checkpoints,
                                const FindFirstTopics& find_start = {});

}  // namespace latent::lda
