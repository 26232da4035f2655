// Batch CVB0 with only two sweeps over a document, so that a token's topic follows its word more
// than its neighbours. Each word gathers in few topics, which come to differ in common words too.
#pragma once

#include <span>

#include "lib/lda/first_topics.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// `sample` is this rank's part, and `first` has a row for each of its terms. The job gives the
// priors, the threads and the ranks. The result is the same on any number of threads.
void Sharpen(const Corpus& sample, std::span<const LentTokens> seed_prior, int passes,
             const TrainingJob& job, FirstTopics& first);

}  // namespace latent::lda
