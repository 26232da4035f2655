// Trains topics on a corpus in memory, by the algorithm that the options name.
#pragma once

#include <optional>

#include "formats/lda/topic_model.h"
#include "lib/lda/checkpoint_store.h"
#include "lib/lda/first_topics.h"
#include "lib/lda/term_map.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Sets the model's counts and priors, and its numbers of documents and updates. Throws if the
// priors have drowned the corpus, so that all topics are the same. Without a `start`, the job
// chooses.
formats::TopicModel TrainTopics(const TrainingJob& job, CheckpointStore& checkpoints,
                                FindFirstTopics start = nullptr);

// The whole job, which also gives the model its words and adds to a `base`, unless that is null.
// The corpus's terms are matched to those of the base by word, or without words by place.
class Training {
 public:
  // Throws for bad options, and for a corpus of which the base has been trained on a part.
  Training(NamedCorpus corpus, const TrainOptions& options, data::Context& context,
           const formats::TopicModel* base = nullptr, parallel::Ranks& ranks = parallel::Alone());

  const TrainingJob& job() const { return job_; }

  // Whether the base has been trained on this very corpus. It is then the result, unchanged.
  bool is_repeat() const { return is_repeat_; }

  // Every rank gets the model.
  formats::TopicModel Run(CheckpointStore&& checkpoints = {}) const;

 private:
  bool FindRepeat() const;
  void Seed(const TrainOptions& options);
  void SeedAdded();

  const formats::TopicModel* base_;
  const formats::TopicModel* parent_;  // The base or the initial model, if there is either.
  NamedCorpus named_;
  TrainOptions checked_;
  std::optional<formats::TopicModel> earlier_;
  formats::TopicModel blank_;  // The model, without what training gives it.
  TrainingJob job_;
  bool is_repeat_ = false;
};

}  // namespace latent::lda
