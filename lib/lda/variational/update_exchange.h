// Gets the tokens of an update, from all ranks, into each rank's model by the cheapest way.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/lda/variational/minibatch_runner.h"
#include "lib/lda/variational/online_model.h"

namespace latent::lda {

class UpdateExchange {
 public:
  // The arguments outlive the exchange.
  UpdateExchange(OnlineModel& model, MinibatchDealer& dealer, TrainingMonitor& monitor);

  // Fits the documents of one update and adds their tokens to the model's rows. In `stats`, the
  // documents and tokens are then summed over all ranks, and the evidence on alpha is this rank's.
  void AddTokens(SufficientStats& stats);

 private:
  void AddWholePass(SufficientStats& stats);
  void AddSummedRows(SufficientStats& stats);
  void NumberRows();

  OnlineModel& model_;
  const TrainingJob& job_;
  size_t row_size_;
  bool pools_documents_;
  MinibatchRunner runner_;
  std::vector<uint32_t> terms_;  // The update's terms, in rising order.
  std::vector<uint32_t> row_of_term_;
  simd::AlignedArray<float> rows_;  // The rows are zero between updates.
};

}  // namespace latent::lda
