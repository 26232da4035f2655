// Training by Gibbs sampling: the sweeps, and all that goes on between them.
#pragma once

#include <memory>

#include "formats/lda/topic_model.h"
#include "lib/lda/checkpoint_store.h"
#include "lib/lda/first_topics.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/sampler.h"
#include "lib/lda/training_job.h"

namespace latent::lda::gibbs {

// If there is a checkpoint, the sampler must order the tokens as that does.
using MakeSampler = std::unique_ptr<Sampler> (*)(const TrainingJob&, const CorpusStats&,
                                                 const formats::LdaCheckpoint*);

// Sets the counts, which are the mean of the last few sweeps, the priors and the number of sweeps.
formats::TopicModel Train(const TrainingJob& job, MakeSampler make_sampler,
                          CheckpointStore& checkpoints, const FindFirstTopics& find_start);

}  // namespace latent::lda::gibbs
