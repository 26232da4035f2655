// The output layer of softmax, ova and ns: one matrix product for many lines, then a ranking.
#include <algorithm>
#include <cmath>

#include "lib/fasttext/predict/margin.h"
#include "lib/fasttext/predict/output_layer.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/fasttext/sigmoid_table.h"

namespace latent::fasttext {
namespace {

constexpr float kEdgeRounding = 2e-6F;  // Finding a score's step rounds it.

// The best k probabilities that reach the threshold, met in the order in which fastText meets them.
void KeepBest(std::span<const float> probabilities, size_t k, float threshold,
              std::vector<Prediction>& predictions) {
  constexpr float kBelowAnyTie = 1 - 1e-5F;
  TopK best(k, predictions);
  float cutoff = threshold;  // Spares most labels their logarithm.
  for (size_t label = 0; (label = FindAtLeast(probabilities, label, cutoff)) < probabilities.size();
       ++label) {
    const float log_prob = LogProbOf(probabilities[label]);
    if (best.Rejects(log_prob)) continue;
    best.Add({static_cast<uint32_t>(label), log_prob});
    if (best.full()) {
      cutoff = std::max<float>(threshold, best.worst().probability() * kBelowAnyTie - kProbOffset);
    }
  }
  best.Finish();
}

// The label whose score is far enough ahead to win without any probability being computed.
bool FindClearWinner(std::span<const float> scores, float margin,
                     std::vector<Prediction>& predictions) {
  constexpr float kDistinctLogProbs = 1e-3F;
  const float cutoff = Largest(scores) - 2 * margin - kDistinctLogProbs;
  const size_t label = FindAtLeast(scores, 0, cutoff);
  if (!std::isfinite(cutoff) || FindAtLeast(scores, label + 1, cutoff) < scores.size())
    return false;
  predictions.assign(1, {static_cast<uint32_t>(label), 0});
  return true;
}

// fastText's scores are within `margin` of these, which is zero if these are its own.
bool RankSoftmax(std::span<float> scores, float margin, const Query& query,
                 std::vector<Prediction>& predictions) {
  if (query.k == 1 && query.threshold <= 0 && query.labels.empty() && !query.needs_probabilities &&
      FindClearWinner(scores, margin, predictions)) {
    return true;
  }
  const size_t k = std::min(query.k, scores.size());
  if (margin != 0 && k > kMaxConfirmable && query.threshold <= 0 && query.labels.empty())
    return false;
  if (!Softmax(scores, margin == 0 ? Rounding::kFastText : Rounding::kQuickest)) return false;
  for (size_t label = 0; label < query.labels.size(); ++label) {
    if (!query.labels[label]) scores[label] = -INFINITY;
  }
  if (margin == 0) {
    KeepBest(scores, query.k, query.threshold, predictions);
    return true;
  }

  // The odds of a label move with its own score and against the others'. fastText's total of the
  // exponentials is rounded once for each label.
  constexpr float kRounding = 1e-6F;
  const float odds_error = std::expm1(2 * margin);
  const auto total_error = static_cast<float>(scores.size() * kUnitRoundoff + kRounding);
  KeepBest(scores, k + 1, query.threshold / (1 + odds_error + 2 * total_error), predictions);
  for (Prediction& prediction : predictions) {
    const float probability = scores[prediction.label];
    const float error = odds_error * (1 - probability + kRounding) + total_error;
    prediction.error_bound =
        error * probability / prediction.probability() + kRounding * (1 - prediction.log_prob / 4);
  }
  return std::isfinite(odds_error) &&
         Confirm(predictions, query, query.threshold > 0 ? LogProbOf(query.threshold) : -INFINITY);
}

// Probabilities come from a table, so if every label that matters is on a certain step, the
// ranking is fastText's to the last digit and tie.
bool RankCertainSteps(const SigmoidTable& table, std::span<const float> scores, float margin,
                      const Query& query, std::vector<Prediction>& predictions) {
  const auto& values = table.values();
  TopK best(query.k, predictions);
  size_t lowest_step = table.FirstStepFrom(query.threshold);
  for (size_t label = 0; lowest_step < values.size(); ++label) {
    label =
        FindAtLeast(scores, label, SigmoidTable::LowerEdge(lowest_step) - margin - kEdgeRounding);
    if (label == scores.size()) break;
    if (!std::isfinite(scores[label] + margin)) return false;
    const size_t step = SigmoidTable::Step(scores[label] + margin);
    if (step < lowest_step || !query.Ranks(label)) continue;
    if (step != SigmoidTable::Step(scores[label] - margin)) return false;
    best.Add({static_cast<uint32_t>(label), LogProbOf(values[step])});
    // Log probabilities rise strictly with the step.
    if (best.full()) lowest_step = SigmoidTable::Step(scores[best.worst().label]);
  }
  best.Finish();
  return true;
}

// Steps that are in doubt still give fastText's ranking if the labels are clear of each other and
// of the threshold. The steps of exact arithmetic are within `own_error`.
bool RankClearSteps(const SigmoidTable& table, std::span<const float> scores, float margin,
                    float own_error, const Query& query, std::vector<Prediction>& predictions) {
  const size_t lowest_step = table.FirstStepFrom(query.threshold);
  float cutoff = SigmoidTable::LowerEdge(lowest_step) - margin - kEdgeRounding;
  TopK best(std::min(query.k, scores.size()) + 1, predictions);  // Its log_probs are scores.
  for (size_t label = 0; (label = FindAtLeast(scores, label, cutoff)) < scores.size(); ++label) {
    if (!std::isfinite(scores[label] + margin)) return false;
    if (query.Ranks(label)) best.Add({static_cast<uint32_t>(label), scores[label]});
    if (best.full()) cutoff = best.worst().log_prob;
  }
  best.Finish();

  size_t least_step = lowest_step;  // What puts a label above the next, and over the threshold.
  for (size_t i = predictions.size(); i-- > 0;) {
    const float score = predictions[i].log_prob;
    const size_t low = SigmoidTable::Step(score - margin);
    const size_t high = SigmoidTable::Step(score + margin);
    if (i < query.k) {
      const bool is_accurate =
          SigmoidTable::Step(score - own_error) == SigmoidTable::Step(score + own_error);
      if (low < least_step || (query.needs_probabilities && !is_accurate)) return false;
      predictions[i].log_prob = LogProbOf(table(score));
      predictions[i].error_bound = LogProbOf(table.values()[high]) - LogProbOf(table.values()[low]);
    }
    least_step = std::max(least_step, high + 1);
  }
  predictions.resize(std::min(predictions.size(), query.k));
  return true;
}

class FlatLayer final : public OutputLayer {
 public:
  FlatLayer(const formats::FastTextModel& model, const OutputRows& rows)
      : softmax_(model.settings.loss == formats::Loss::kSoftmax),
        labels_(model.labels.size()),
        padded_labels_(simd::RoundUp(labels_, kPanelWidth)),
        panels_(padded_labels_ * rows.dim()),
        largest_norm_(rows.largest_norm()) {
    for (size_t label = 0; label < labels_; ++label) {
      for (size_t j = 0; j < rows.dim(); ++j)
        panels_[PanelIndex(label, j, rows.dim())] = rows[label][j];
    }
    if (std::ranges::count(rows.scales(), 1) < std::ssize(rows.scales())) scales_ = rows.scales();
  }

  void Rank(const RowView& hidden, std::span<const HiddenStats> stats, const Query& query,
            std::span<Ranking> rankings, simd::AlignedArray<float>& scratch) const override {
    constexpr size_t kMaxScores = 1 << 20;
    const size_t tile = std::clamp<size_t>(kMaxScores / padded_labels_, 1, 96);
    scratch.Reserve(std::min(tile, stats.size()) * padded_labels_);
    const MutableRows scores{scratch.data(), padded_labels_};
    const bool inexact = !stats.empty() && stats.front().error_bound != 0;
    const Rounding rounding = inexact ? Rounding::kQuickest : Rounding::kFastText;
    for (size_t first = 0; first < stats.size(); first += tile) {
      const size_t lines = std::min(tile, stats.size() - first);
      const RowView tile_hidden{hidden.data + first * hidden.stride, hidden.stride, hidden.dim};
      ScoreLines(panels_.data(), tile_hidden, lines, scores, rounding);
      for (size_t line = 0; line < lines; ++line) {
        Ranking& ranking = rankings[first + line];
        ranking.predictions.clear();
        ranking.trusted =
            stats[first + line].rows == 0 ||
            RankLine({scores[line], labels_}, stats[first + line], query, ranking.predictions);
      }
    }
  }

  std::vector<double> Probabilities(std::span<const double> hidden,
                                    std::span<const Prediction> predictions) const override {
    std::vector<double> scores(padded_labels_);
    ScoreInDouble(panels_.data(), hidden, scores);
    scores.resize(labels_);
    for (size_t label = 0; label < scales_.size(); ++label) scores[label] *= scales_[label];
    const double top = std::ranges::max(scores);
    double total = 0;
    for (double& score : scores) {
      score = softmax_ ? std::exp(score - top) : sigmoid_(score);
      total += score;
    }
    std::vector<double> probabilities;
    for (const Prediction& prediction : predictions)
      probabilities.push_back(scores[prediction.label] / (softmax_ ? total : 1) + kProbOffset);
    return probabilities;
  }

 private:
  bool RankLine(std::span<float> scores, const HiddenStats& stats, const Query& query,
                std::vector<Prediction>& predictions) const {
    for (size_t label = 0; label < scales_.size(); ++label) scores[label] *= scales_[label];
    const float margin =
        stats.error_bound == 0 ? 0 : stats.error_bound * largest_norm_ + kEdgeRounding;
    if (softmax_) return RankSoftmax(scores, margin, query, predictions);
    const float own_error = stats.own_error * largest_norm_ + kEdgeRounding;
    return RankCertainSteps(sigmoid_, scores, margin, query, predictions) ||
           (margin != 0 && RankClearSteps(sigmoid_, scores, margin, own_error, query, predictions));
  }

  bool softmax_;
  SigmoidTable sigmoid_;
  size_t labels_;
  size_t padded_labels_;
  simd::AlignedArray<float> panels_;
  float largest_norm_;
  std::vector<float> scales_;  // Empty if all are 1.
};

}  // namespace

std::unique_ptr<OutputLayer> MakeFlatLayer(const formats::FastTextModel& model,
                                           const OutputRows& rows) {
  return std::make_unique<FlatLayer>(model, rows);
}

}  // namespace latent::fasttext
