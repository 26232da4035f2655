// Labels batches of texts: on the fast path first, and exactly where that leaves a close call.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lib/data/context.h"
#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/classifier.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/fasttext/predict/word_cache.h"

namespace latent::fasttext {

// As many texts as keep their predictions within a few megabytes.
size_t MaxTextsInBlock(const Classifier& classifier, const Query& query);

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

// A predictor for each worker of a pool, made when it is first needed, and the cache they share.
class Predictors {
 public:
  Predictors(const Classifier& classifier, Query query, bool exact, int workers)
      : classifier_(classifier),
        query_(std::move(query)),
        exact_(exact),
        cache_(WordCache::BytesFor(workers)),
        predictors_(workers) {}

  Predictor& operator[](int worker);
  uint64_t rescored() const;

 private:
  const Classifier& classifier_;
  Query query_;
  bool exact_;
  WordCache cache_;
  std::vector<std::unique_ptr<Predictor>> predictors_;
};

// Labels the texts on the fast path. `answer` is called once for each, from any thread.
void PredictAll(const Classifier& classifier, const Query& query,
                std::span<const std::string_view> texts, data::Context& context,
                const Predictor::Answer& answer);

}  // namespace latent::fasttext
