// What goes on between the updates of training: progress, perplexity, checkpoints, and the verdict
// on convergence. None of it affects the model.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "lib/data/corpus.h"
#include "lib/data/observer.h"
#include "lib/lda/fitter.h"
#include "lib/lda/online_model.h"

namespace latent::lda {

class Supervisor {
 public:
  // Restores `model` from its checkpoint, if there is one.
  Supervisor(OnlineModel& model, const data::Corpus& corpus, data::Observer& observer);

  void AfterMinibatch(size_t documents);
  void AfterUpdate();
  void WarnUnlessConverged();

 private:
  using Clock = std::chrono::steady_clock;

  void Resume();
  void WriteCheckpoint();
  double Perplexity();

  OnlineModel& model_;
  const TrainOptions& options_;
  data::Observer& observer_;
  uint64_t corpus_documents_;
  uint64_t documents_done_ = 0;
  std::vector<std::vector<data::TermWeight>> sample_;  // Spread evenly over the corpus.
  Fitter fitter_;
  double earlier_perplexity_ = 0;
  std::string run_;
  Clock::time_point last_checkpoint_ = Clock::now();
};

}  // namespace latent::lda
