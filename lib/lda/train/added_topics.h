// A start for the topics that training adds to those of an earlier model.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/lda/lent_tokens.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Gives each topic from `first_added` on the documents of the term that has surged most, less the
// tokens that the `earlier` model would expect in them. Its terms are the first of the corpus. The
// result is in order of topics, and the same on every rank.
std::vector<LentTokens> SeedAddedTopics(const formats::TopicModel& earlier, uint32_t first_added,
                                        const TrainingJob& job);

}  // namespace latent::lda
