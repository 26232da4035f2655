// Labels batches of texts: on the fast path first, and exactly where that leaves a close call.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/classifier.h"
#include "lib/fasttext/predict/fast_encoder.h"
#include "lib/fasttext/predict/ranking.h"

namespace latent::fasttext {

// How much text each worker should be given at a time.
size_t BlockBytes(const Classifier& classifier, int workers);

// As many texts as keep their predictions within a few megabytes.
size_t MaxTextsInBlock(const Classifier& classifier, const Query& query);

// A predictor holds one thread's buffers. An answer depends on its text alone.
class Predictor {
 public:
  using Answer = std::function<void(size_t index, std::span<const Prediction> predictions)>;

  // The labels and their order are fastText's. The probabilities are within 2e-5 of its formula in
  // exact arithmetic, or if `exact` they are its bits.
  Predictor(const Classifier& classifier, std::vector<Query> queries, bool exact);

  // Puts one query in the place of all, and keeps the buffers.
  void Ask(Query query, bool exact);

  // Calls `answer` for each text in turn, once for each query. A text is encoded only once.
  void Predict(std::span<const std::string_view> texts, const Answer& answer);

  // How many texts have gone on from the fast path to the exact one.
  uint64_t rescored() const { return rescored_; }

 private:
  void RankByLanguage(std::span<const std::string_view> texts);
  void RankBatch(std::span<const std::string_view> texts);
  void RankQuickly(std::span<const std::string_view> texts, const RowView& hidden,
                   const Query& query, std::vector<Ranking>& rankings);
  void RankExactly(std::span<const std::string_view> texts, std::span<const Query> queries,
                   std::span<std::vector<Ranking>> rankings);
  bool IsAccurate(std::span<const Prediction> predictions, const HiddenStats& stats) const;
  void Correct(std::span<Prediction> predictions, std::string_view text, const float* fast_hidden,
               const HiddenStats& stats) const;

  const Classifier& classifier_;
  std::vector<Query> queries_;
  bool exact_;
  ExactEncoder exact_encoder_;
  FastEncoder fast_encoder_;
  uint64_t rescored_ = 0;

  std::vector<HiddenStats> stats_;
  std::vector<HiddenStats> exact_stats_;
  std::vector<std::string_view> ordered_texts_;
  std::vector<std::string_view> close_calls_;
  std::vector<std::vector<Ranking>> rankings_;  // For each query.
  std::vector<Ranking> second_rankings_;
  simd::AlignedArray<float> scratch_;
};

// A predictor for each worker of a pool, made when it is first needed.
class Predictors {
 public:
  Predictors(const Classifier& classifier, Query query, bool exact, int workers)
      : classifier_(classifier), query_(std::move(query)), exact_(exact), predictors_(workers) {}

  Predictor& operator[](int worker);

 private:
  const Classifier& classifier_;
  Query query_;
  bool exact_;
  std::vector<std::unique_ptr<Predictor>> predictors_;
};

}  // namespace latent::fasttext
