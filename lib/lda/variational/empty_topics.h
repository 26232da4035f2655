// A start for the topics that the base of an update left empty, which are all alike.
#pragma once

#include <vector>

#include "lib/lda/lent_tokens.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Gives each empty topic a random document of its own, while there are any, as k-means does for an
// empty cluster. Noise would not part them: together they would share the words that fit no other
// topic. Every rank gets the same result.
std::vector<LentTokens> SeedEmptyTopics(const TrainingJob& job);

}  // namespace latent::lda
