// Turns seed words into a prior on the terms of their topics.
#pragma once

#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/lda/lent_tokens.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// The prior grows with the corpus, and so keeps its say; docs/methods.md has the steps. `model` has
// the seeds, the names, and what a Lexicon needs. The result is in order of topics.
// For a new model, this warns of words that the corpus lacks, and throws for a topic that has none.
std::vector<LentTokens> SeedPrior(const formats::TopicModel& model, const TrainingJob& job);

}  // namespace latent::lda
