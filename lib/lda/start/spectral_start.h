// A start that follows from the corpus, and hardly at all from the seed. docs/methods.md has the
// steps.
#pragma once

#include "lib/lda/first_topics.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Uses the job's `start_share` of the documents, of all ranks.
FirstTopics SpectralStart(const TrainingJob& job);

}  // namespace latent::lda
