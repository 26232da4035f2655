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

Predictor::Predictor(const Classifier& classifier, std::vector<Query> queries, bool exact)
    : classifier_(classifier),
      queries_(std::move(queries)),
      exact_(exact),
      exact_encoder_(classifier.features(), classifier.input()),
      fast_encoder_(classifier.features(), classifier.terms()) {}

void Predictor::Ask(Query query, bool exact) {
  queries_.resize(1);
  queries_.front() = std::move(query);
  exact_ = exact;
}

void Predictor::Predict(std::span<const std::string_view> texts, const Answer& answer) {
  size_t batch_size = SIZE_MAX;
  for (const Query& query : queries_)
    batch_size = std::min(batch_size, BatchSize(classifier_, query));
  rankings_.resize(queries_.size());
  for (size_t first = 0; first < texts.size(); first += batch_size) {
    const size_t count = std::min(batch_size, texts.size() - first);
    const std::span<const std::string_view> batch = texts.subspan(first, count);
    ReadsManyRows(classifier_) ? RankByLanguage(batch) : RankBatch(batch);
    for (size_t i = 0; i < count; ++i) {
      for (const std::vector<Ranking>& rankings : rankings_) {
        if (!rankings[i].trusted)
          throw data::DataError(classifier_.model().name(),
                                "damaged: it gives scores that are NaN");
        answer(first + i, rankings[i].predictions);
      }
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
      for (std::vector<Ranking>& rankings : rankings_) std::swap(rankings[i], rankings[order[i]]);
      std::swap(order[i], order[order[i]]);
    }
  }
}

void Predictor::RankBatch(std::span<const std::string_view> texts) {
  if (exact_) return RankExactly(texts, queries_, rankings_);
  stats_.resize(texts.size());
  const RowView hidden = fast_encoder_.Encode(texts, stats_);
  for (size_t i = 0; i < queries_.size(); ++i)
    RankQuickly(texts, hidden, queries_[i], rankings_[i]);
}

void Predictor::RankQuickly(std::span<const std::string_view> texts, const RowView& hidden,
                            const Query& query, std::vector<Ranking>& rankings) {
  if (rankings.size() < texts.size()) rankings.resize(texts.size());
  classifier_.fast_output().Rank(hidden, stats_, query, rankings, scratch_);

  close_calls_.clear();
  for (size_t i = 0; i < texts.size(); ++i) {
    Ranking& ranking = rankings[i];
    if (query.is_close_call && ranking.trusted)
      ranking.trusted = !query.is_close_call(ranking.predictions);
    if (!ranking.trusted) close_calls_.push_back(texts[i]);
  }
  if (!close_calls_.empty()) RankExactly(close_calls_, {&query, 1}, {&second_rankings_, 1});
  rescored_ += close_calls_.size();
  for (size_t i = 0, next = 0; i < texts.size(); ++i) {
    const bool is_close_call = !rankings[i].trusted;
    if (is_close_call) std::swap(rankings[i], second_rankings_[next++]);
    const std::span<Prediction> predictions = rankings[i].predictions;
    if (query.needs_probabilities && (is_close_call || !IsAccurate(predictions, stats_[i])))
      Correct(predictions, texts[i], hidden.Floats(i), stats_[i]);
  }
}

void Predictor::RankExactly(std::span<const std::string_view> texts, std::span<const Query> queries,
                            std::span<std::vector<Ranking>> rankings) {
  exact_stats_.resize(texts.size());
  const RowView hidden = exact_encoder_.Encode(texts, exact_stats_);
  for (size_t i = 0; i < queries.size(); ++i) {
    if (rankings[i].size() < texts.size()) rankings[i].resize(texts.size());
    classifier_.output().Rank(hidden, exact_stats_, queries[i], rankings[i], scratch_);
  }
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
  if (!predictor) predictor = std::make_unique<Predictor>(classifier_, std::vector{query_}, exact_);
  return *predictor;
}

}  // namespace latent::fasttext
