// Serves callers who bring one text at a time, for whom making a Predictor would cost as much as
// using it.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string_view>

#include "lib/fasttext/predict/predictor.h"

namespace latent::fasttext {

// Any number of threads may call at once. None waits, so a fork cannot leave the pool locked.
class PredictorPool {
 public:
  explicit PredictorPool(const Classifier& classifier) : classifier_(classifier) {}
  PredictorPool(const PredictorPool&) = delete;
  PredictorPool& operator=(const PredictorPool&) = delete;
  ~PredictorPool() {
    for (std::atomic<Predictor*>& idle : idle_) delete idle.load();
  }

  void Predict(std::string_view text, const Query& query, bool exact,
               const Predictor::Answer& answer) {
    std::unique_ptr<Predictor> predictor;
    for (size_t i = 0; i < idle_.size() && !predictor; ++i)
      predictor.reset(idle_[i].exchange(nullptr));
    if (!predictor) predictor = std::make_unique<Predictor>(classifier_, std::vector{query}, exact);
    predictor->Ask(query, exact);
    predictor->Predict({&text, 1}, answer);
    for (size_t i = 0; i < idle_.size() && predictor; ++i)
      predictor.reset(idle_[i].exchange(predictor.release()));
  }

 private:
  const Classifier& classifier_;
  std::array<std::atomic<Predictor*>, 64> idle_{};
};

}  // namespace latent::fasttext
