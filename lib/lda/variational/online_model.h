// Everything that online training changes: the counts, the priors and the number of updates.
#pragma once

#include <cstdint>

#include "formats/lda/lda_checkpoint.h"
#include "formats/lda/topic_model.h"
#include "lib/lda/options.h"
#include "lib/lda/training_job.h"
#include "lib/lda/variational/fitter.h"
#include "lib/lda/variational/minibatch_fit.h"
#include "lib/lda/variational/topic_counts.h"

namespace latent::lda {

class OnlineModel {
 public:
  // The job outlives the model.
  explicit OnlineModel(const TrainingJob& job);

  // Before the first update.
  void StartFrom(const FirstTopics& first) { counts_.Reshare(first, job_.term_totals, job_.pool); }

  const TrainingJob& job() const { return job_; }
  uint64_t updates() const { return updates_; }
  // The view is valid until the next FinishUpdate.
  TopicView view() const { return counts_.View(alpha_.data()); }
  std::span<const float> first_counts() const {
    return counts_.whole_rows();
  }  // Before any update.

  // An update adds RowStep times its documents' tokens to the rows, and then calls FinishUpdate.
  float* Row(size_t term) { return counts_.Row(term); }
  std::span<float> rows() { return counts_.rows(); }
  std::span<const uint32_t> row_of_term() const { return counts_.row_of_term(); }
  float RowStep(uint64_t documents) const { return counts_.RowStep(NextBlend(documents)); }
  void FinishUpdate(const SufficientStats& stats, parallel::ThreadPool& pool);

  // The result points into the model, and lacks `run` and the earlier fit.
  formats::LdaCheckpoint Save() const;
  void Restore(const formats::LdaCheckpoint& checkpoint);

  // Sets the counts, the priors and the number of updates.
  formats::TopicModel IntoModel(parallel::ThreadPool& pool) &&;

 private:
  double NextWeight() const;
  TopicCounts::Blend NextBlend(uint64_t documents) const;
  void LearnAlpha(const SufficientStats& stats);
  void LearnEta();

  const TrainingJob& job_;
  const TrainOptions& options_;
  TopicCounts counts_;
  simd::AlignedArray<float> alpha_;
  uint64_t updates_ = 0;
};

}  // namespace latent::lda
