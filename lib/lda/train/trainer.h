// Trains topics on a corpus in memory, by the algorithm that the options name.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/lda/checkpoint_store.h"
#include "lib/lda/term_map.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Sets the model's counts and priors, and its numbers of documents and updates. Throws if the
// priors have drowned the corpus, so that all topics are the same.
formats::TopicModel TrainTopics(const TrainingJob& job, CheckpointStore& checkpoints);

// The whole job, which also gives the model its words and adds to a `base`, unless that is null.
// The corpus's terms are matched to those of the base by word, or without words by place.
class Training {
 public:
  // Throws for bad options, and for a corpus that the base has already been trained on.
  Training(NamedCorpus corpus, const TrainOptions& options, data::Context& context,
           const formats::TopicModel* base = nullptr, parallel::Ranks& ranks = parallel::Alone());

  const TrainingJob& job() const { return job_; }

  // Every rank gets the model.
  formats::TopicModel Run(CheckpointStore&& checkpoints = {}) const;

 private:
  void Seed(const TrainOptions& options);

  NamedCorpus named_;
  formats::TopicModel blank_;  // The model, without what training gives it.
  TrainingJob job_;
};

}  // namespace latent::lda
