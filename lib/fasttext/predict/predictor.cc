#include "lib/fasttext/predict/predictor.h"

#include <algorithm>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/fasttext/predict/fast_encoder.h"
#include "lib/fasttext/predict/margin.h"

namespace latent::fasttext {
namespace {

// As many texts as keep their hidden vectors and predictions within a few megabytes.
size_t BatchSize(const Classifier& classifier, const Query& query) {
  constexpr size_t kBatchBytes = 8 << 20;
  const size_t bytes_per_text = classifier.input().dim() * sizeof(float) +
                                MaxPredictions(classifier, query) * sizeof(Prediction);
  return std::clamp<size_t>(kBatchBytes / bytes_per_text, 1, 4096);
}

}  // namespace

size_t MaxPredictions(const Classifier& classifier, const Query& query) {
  const size_t most = std::min(query.k, classifier.names().size());
  return classifier.sums_to_one() && query.threshold * most > 1
             ? 1 + static_cast<size_t>(1 / query.threshold)
             : most;
}

Predictor::Predictor(const Classifier& classifier, Query query, WordCache* cache)
    : classifier_(classifier),
      query_(std::move(query)),
      batch_size_(BatchSize(classifier, query_)),
      exact_encoder_(classifier.features(), classifier.input()) {
  // Without character n-grams a word is one row already, and a cache would save nothing.
  if (cache != nullptr && classifier.features().has_subwords()) {
    fast_encoder_ =
        std::make_unique<FastEncoder>(classifier.features(), classifier.input(), *cache);
  }
}

void Predictor::Predict(std::span<const std::string_view> texts, const Answer& answer) {
  for (size_t first = 0; first < texts.size(); first += batch_size_) {
    const size_t count = std::min(batch_size_, texts.size() - first);
    RankBatch(texts.subspan(first, count));
    for (size_t i = 0; i < count; ++i) {
      if (!rankings_[i].trusted) {
        throw data::DataError(classifier_.model().name(), "damaged: it gives scores that are NaN");
      }
      answer(first + i, rankings_[i].predictions);
    }
  }
}

void Predictor::RankBatch(std::span<const std::string_view> texts) {
  if (fast_encoder_ == nullptr) return RankWith(exact_encoder_, texts, rankings_);

  const auto too_long = [](std::string_view text) { return text.size() > kMaxFastPathBytes; };
  texts_.assign(texts.begin(), texts.end());
  std::replace_if(texts_.begin(), texts_.end(), too_long, std::string_view());
  RankWith(*fast_encoder_, texts_, rankings_);

  texts_.clear();
  for (size_t i = 0; i < texts.size(); ++i) {
    const bool close_call = query_.is_close_call && query_.is_close_call(rankings_[i].predictions);
    if (too_long(texts[i]) || close_call) rankings_[i].trusted = false;
    if (!rankings_[i].trusted) texts_.push_back(texts[i]);
  }
  RankWith(exact_encoder_, texts_, second_rankings_);
  rescored_ += texts_.size();
  for (size_t i = 0, next = 0; i < texts.size(); ++i) {
    if (!rankings_[i].trusted) std::swap(rankings_[i], second_rankings_[next++]);
  }
}

void Predictor::RankWith(Encoder& encoder, std::span<const std::string_view> texts,
                         std::vector<Ranking>& rankings) {
  stats_.resize(texts.size());
  if (rankings.size() < texts.size()) rankings.resize(texts.size());
  const RowView hidden = encoder.Encode(texts, stats_);
  classifier_.output().Rank(hidden, stats_, query_, rankings, scratch_);
}

}  // namespace latent::fasttext
