// Sums, over all ranks, the tokens that one minibatch brings to each of its words.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/training_job.h"
#include "lib/lda/variational/online_model.h"

namespace latent::lda {

class SharedRows {
 public:
  explicit SharedRows(const TrainingJob& job);

  // Makes a row of zeros for each term that any rank names.
  void Open(std::span<const uint32_t> own_terms);

  float* rows() { return rows_.data(); }
  std::span<const uint32_t> row_of_term() const { return row_of_term_; }

  // Sums the rows over the ranks, and adds `step` times each to its term's in the model.
  void AddTo(OnlineModel& model, float step);

 private:
  const TrainingJob& job_;
  size_t row_size_;
  std::vector<uint32_t> terms_;  // In rising order.
  std::vector<uint32_t> row_of_term_;
  simd::AlignedArray<float> rows_;  // Zero between minibatches.
};

}  // namespace latent::lda
