// Labels batches of texts: on the fast path first, and exactly where that leaves a doubt.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/classifier.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/fasttext/predict/word_cache.h"

namespace latent::fasttext {

// The most labels that one text can get.
size_t MaxPredictions(const Classifier& classifier, const Query& query);

// A predictor holds one thread's buffers. An answer depends on its text alone.
class Predictor {
 public:
  using Answer = std::function<void(size_t index, std::span<const Prediction> predictions)>;

  // With a cache, which all threads share, the labels and their order are fastText's, and the
  // probabilities are within 2e-5. Without a cache they are fastText's bits.
  Predictor(const Classifier& classifier, Query query, WordCache* cache);

  // Calls `answer` for each text in turn.
  void Predict(std::span<const std::string_view> texts, const Answer& answer);

  // How many texts have gone on from the fast path to the exact one.
  uint64_t rescored() const { return rescored_; }

 private:
  void RankBatch(std::span<const std::string_view> texts);
  void RankWith(Encoder& encoder, std::span<const std::string_view> texts,
                std::vector<Ranking>& rankings);

  const Classifier& classifier_;
  Query query_;
  size_t batch_size_;
  ExactEncoder exact_encoder_;
  std::unique_ptr<Encoder> fast_encoder_;  // Null if everything is scored exactly.
  uint64_t rescored_ = 0;

  std::vector<std::string_view> texts_;
  std::vector<HiddenStats> stats_;
  std::vector<Ranking> rankings_;
  std::vector<Ranking> second_rankings_;
  simd::AlignedArray<float> scratch_;
};

}  // namespace latent::fasttext
