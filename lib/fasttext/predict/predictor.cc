#include "lib/fasttext/predict/predictor.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/fasttext/predict/margin.h"
#include "lib/simd/rounding.h"

namespace latent::fasttext {
namespace {

// The most labels that one text can get.
size_t MaxPredictions(const Classifier& classifier, const Query& query) {
  const size_t most = std::min(query.k, classifier.names().size());
  return classifier.sums_to_one() && query.threshold * most > 1
             ? 1 + static_cast<size_t>(1 / query.threshold)
             : most;
}

// As many texts as keep their hidden vectors and predictions within a few megabytes.
size_t BatchSize(const Classifier& classifier, const Query& query) {
  constexpr size_t kBatchBytes = 8 << 20;
  const size_t bytes_per_text = classifier.input().dim() * sizeof(float) +
                                MaxPredictions(classifier, query) * sizeof(Prediction);
  return std::clamp<size_t>(kBatchBytes / bytes_per_text, 1, 4096);
}

}  // namespace

size_t MaxTextsInBlock(const Classifier& classifier, const Query& query) {
  constexpr size_t kBlockPredictions = 1 << 18;
  return 1 + kBlockPredictions / MaxPredictions(classifier, query);
}

Predictor::Predictor(const Classifier& classifier, Query query, WordCache* cache)
    : classifier_(classifier),
      query_(std::move(query)),
      batch_size_(BatchSize(classifier, query_)),
      exact_encoder_(classifier.features(), classifier.input()) {
  // Without character n-grams a word is one row already, and a cache would save nothing.
  if (cache != nullptr && classifier.features().has_subwords()) {
    fast_encoder_ = MakeFastEncoder(classifier.features(), classifier.input(), *cache);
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

Predictor& Predictors::operator[](int worker) {
  std::unique_ptr<Predictor>& predictor = predictors_[worker];
  if (!predictor)
    predictor = std::make_unique<Predictor>(classifier_, query_, exact_ ? nullptr : &cache_);
  return *predictor;
}

uint64_t Predictors::rescored() const {
  uint64_t texts = 0;
  for (const auto& predictor : predictors_) texts += predictor ? predictor->rescored() : 0;
  return texts;
}

void PredictAll(const Classifier& classifier, const Query& query,
                std::span<const std::string_view> texts, data::Context& context,
                const Predictor::Answer& answer) {
  parallel::ThreadPool& pool = context.pool();
  Predictors predictors(classifier, query, /*exact=*/false, pool.size());
  const size_t task_size = std::clamp<size_t>(texts.size() / 8 / pool.size(), 1, 512);
  std::atomic<size_t> done = 0;
  pool.For(simd::DivideUp(texts.size(), task_size), [&](size_t task, int worker) {
    const size_t first = task * task_size;
    const size_t count = std::min(task_size, texts.size() - first);
    predictors[worker].Predict(texts.subspan(first, count),
                               [&](size_t i, auto predictions) { answer(first + i, predictions); });
    const size_t total = done += count;
    context.observer().Advance({"labelling", total, "texts", 1.0 * total / texts.size()});
  });
}

}  // namespace latent::fasttext
