#include "lib/fasttext/predict/predictor.h"

#include <algorithm>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/fasttext/predict/margin.h"
#include "lib/fasttext/predict/text_order.h"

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

// Whether the time goes into reading rows from memory, so that the order of texts matters.
bool ReadsManyRows(const Classifier& classifier) {
  constexpr size_t kCachedWeights = 8 << 20;
  return classifier.features().has_subwords() && !classifier.terms().is_projected() &&
         classifier.input().rows() * classifier.input().dim() > kCachedWeights;
}

}  // namespace

size_t BlockBytes(const Classifier& classifier, int workers) {
  constexpr size_t kLeast = 128 << 10;
  constexpr size_t kOrderedBytes = 2 << 20;  // More would keep workers idle on short inputs.
  return ReadsManyRows(classifier) ? std::max(kOrderedBytes / workers, kLeast) : kLeast;
}

size_t MaxTextsInBlock(const Classifier& classifier, const Query& query) {
  constexpr size_t kBlockPredictions = 1 << 18;
  return 1 + kBlockPredictions / MaxPredictions(classifier, query);
}

Predictor::Predictor(const Classifier& classifier, Query query, bool exact)
    : classifier_(classifier),
      query_(std::move(query)),
      exact_(exact),
      exact_encoder_(classifier.features(), classifier.input()),
      fast_encoder_(classifier.features(), classifier.terms()) {}

void Predictor::Ask(Query query, bool exact) {
  query_ = std::move(query);
  exact_ = exact;
}

void Predictor::Predict(std::span<const std::string_view> texts, const Answer& answer) {
  const size_t batch_size = BatchSize(classifier_, query_);
  for (size_t first = 0; first < texts.size(); first += batch_size) {
    const size_t count = std::min(batch_size, texts.size() - first);
    const std::span<const std::string_view> batch = texts.subspan(first, count);
    ReadsManyRows(classifier_) ? RankByLanguage(batch) : RankBatch(batch);
    for (size_t i = 0; i < count; ++i) {
      if (!rankings_[i].trusted) {
        throw data::DataError(classifier_.model().name(), "damaged: it gives scores that are NaN");
      }
      answer(first + i, rankings_[i].predictions);
    }
  }
}

void Predictor::RankByLanguage(std::span<const std::string_view> texts) {
  std::vector<uint32_t> order = OrderByLanguage(texts);
  ordered_texts_.clear();
  for (const uint32_t index : order) ordered_texts_.push_back(texts[index]);
  RankBatch(ordered_texts_);
  for (size_t i = 0; i < order.size(); ++i) {
    while (order[i] != i) {
      std::swap(rankings_[i], rankings_[order[i]]);
      std::swap(order[i], order[order[i]]);
    }
  }
}

void Predictor::RankBatch(std::span<const std::string_view> texts) {
  if (exact_) return RankExactly(texts, rankings_);
  stats_.resize(texts.size());
  if (rankings_.size() < texts.size()) rankings_.resize(texts.size());
  const RowView hidden = fast_encoder_.Encode(texts, stats_);
  classifier_.fast_output().Rank(hidden, stats_, query_, rankings_, scratch_);

  close_calls_.clear();
  for (size_t i = 0; i < texts.size(); ++i) {
    Ranking& ranking = rankings_[i];
    if (query_.is_close_call && ranking.trusted)
      ranking.trusted = !query_.is_close_call(ranking.predictions);
    if (!ranking.trusted) close_calls_.push_back(texts[i]);
  }
  if (!close_calls_.empty()) RankExactly(close_calls_, second_rankings_);
  rescored_ += close_calls_.size();
  for (size_t i = 0, next = 0; i < texts.size(); ++i) {
    const bool is_close_call = !rankings_[i].trusted;
    if (is_close_call) std::swap(rankings_[i], second_rankings_[next++]);
    const std::span<Prediction> predictions = rankings_[i].predictions;
    if (query_.needs_probabilities && (is_close_call || !IsAccurate(predictions, stats_[i])))
      Correct(predictions, texts[i], hidden.Floats(i), stats_[i]);
  }
}

void Predictor::RankExactly(std::span<const std::string_view> texts,
                            std::vector<Ranking>& rankings) {
  exact_stats_.resize(texts.size());
  if (rankings.size() < texts.size()) rankings.resize(texts.size());
  const RowView hidden = exact_encoder_.Encode(texts, exact_stats_);
  classifier_.output().Rank(hidden, exact_stats_, query_, rankings, scratch_);
}

// If no score is off by more than e, a smooth probability p is off by at most e / 2, and by at most
// 2 e p |log p|, which is far less for a confident answer.
bool Predictor::IsAccurate(std::span<const Prediction> predictions,
                           const HiddenStats& stats) const {
  constexpr float kLeastLog = 1e-4F;  // The offsets can hide a smaller one.
  const float error = std::expm1(2 * stats.own_error * classifier_.largest_norm());
  return error / 4 <= kProbabilityTolerance ||
         std::ranges::all_of(predictions, [&](const Prediction& prediction) {
           return error * prediction.probability() * (std::abs(prediction.log_prob) + kLeastLog) <=
                  kProbabilityTolerance;
         });
}

// Moves probabilities no further than it takes to bring them close to the exact ones.
void Predictor::Correct(std::span<Prediction> predictions, std::string_view text,
                        const float* fast_hidden, const HiddenStats& stats) const {
  // The other losses have stepped probabilities, which the least error can move.
  const std::vector<double> exact =
      classifier_.sums_to_one() && IsAccurate(predictions, stats)
          ? classifier_.fast_output().Probabilities(
                std::vector<double>(fast_hidden, fast_hidden + classifier_.terms().dim()),
                predictions)
          : classifier_.output().Probabilities(
                EncodeInDouble(classifier_.features(), classifier_.input(), text), predictions);
  for (size_t i = 0; i < predictions.size(); ++i) {
    const double gap = exact[i] - predictions[i].probability();
    predictions[i].correction =
        static_cast<float>(gap - std::clamp(gap, -kCloseEnough, kCloseEnough));
  }
}

Predictor& Predictors::operator[](int worker) {
  std::unique_ptr<Predictor>& predictor = predictors_[worker];
  if (!predictor) predictor = std::make_unique<Predictor>(classifier_, query_, exact_);
  return *predictor;
}

uint64_t Predictors::rescored() const {
  uint64_t texts = 0;
  for (const auto& predictor : predictors_) texts += predictor ? predictor->rescored() : 0;
  return texts;
}

}  // namespace latent::fasttext
