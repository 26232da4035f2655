// The output layer of softmax, ova and ns: one matrix product for many lines, then a ranking.
#include <algorithm>
#include <cmath>

#include "lib/fasttext/predict/margin.h"
#include "lib/fasttext/predict/output_layer.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/fasttext/sigmoid_table.h"

namespace latent::fasttext {
namespace {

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
bool FindClearWinner(std::span<const float> scores, float top, float margin,
                     std::vector<Prediction>& predictions) {
  constexpr float kDistinctLogProbs = 1e-3F;
  const float cutoff = top - 2 * margin - kDistinctLogProbs;
  const size_t label = FindAtLeast(scores, 0, cutoff);
  if (!std::isfinite(cutoff) || FindAtLeast(scores, label + 1, cutoff) < scores.size())
    return false;
  predictions.assign(1, {static_cast<uint32_t>(label), 0});
  return true;
}

bool RankSoftmax(std::span<float> scores, const ScoreMargin& margin, bool exact, const Query& query,
                 std::vector<Prediction>& predictions) {
  const float top = Largest(scores);
  if (query.k == 1 && query.threshold <= 0 && query.labels.empty() && !query.needs_probabilities &&
      FindClearWinner(scores, top, margin(top), predictions)) {
    return true;
  }
  if (!Softmax(scores, Rounding::kFastText)) return false;
  for (size_t label = 0; label < query.labels.size(); ++label) {
    if (!query.labels[label]) scores[label] = -INFINITY;
  }
  if (exact) {
    KeepBest(scores, query.k, query.threshold, predictions);
    return true;
  }

  // A logarithm of a probability moves with the label's own score and against the others'.
  constexpr float kRounding = 1e-6F;
  const auto error_bound = [&](float probability, float log_prob) {
    const float from_scores = 2 * margin(std::abs(top) - log_prob) * (1 - probability + kRounding);
    return from_scores * probability / std::exp(log_prob) + kRounding * (1 - log_prob / 4);
  };
  const float min_log_prob = query.threshold > 0 ? LogProbOf(query.threshold) : -INFINITY;
  const float slack =
      2 * (margin(std::abs(top) - std::max(min_log_prob, LogProbOf(0))) + kRounding);
  KeepBest(scores, std::min(query.k, scores.size()) + 1, query.threshold * (1 - 2 * slack),
           predictions);
  for (Prediction& prediction : predictions)
    prediction.error_bound = error_bound(scores[prediction.label], prediction.log_prob);
  return Confirm(predictions, query, min_log_prob);
}

// Probabilities come from a table, so if every label that matters is on a certain step, the
// ranking is fastText's to the last digit and tie.
bool RankSigmoids(const SigmoidTable& table, std::span<const float> scores,
                  const ScoreMargin& margin, const Query& query,
                  std::vector<Prediction>& predictions) {
  const auto& values = table.values();
  const float widest_margin = margin(SigmoidTable::LowerEdge(1));
  TopK best(query.k, predictions);
  size_t lowest_step =
      std::lower_bound(values.begin(), values.end(), query.threshold) - values.begin();
  for (size_t label = 0; lowest_step < values.size(); ++label) {
    constexpr float kEdgeRounding = 1e-5F;
    label = FindAtLeast(scores, label,
                        SigmoidTable::LowerEdge(lowest_step) - widest_margin - kEdgeRounding);
    if (label == scores.size()) break;
    if (!std::isfinite(scores[label] + widest_margin)) return false;
    const size_t step = SigmoidTable::Step(scores[label] + widest_margin);
    if (step < lowest_step || !query.Ranks(label)) continue;
    if (step != SigmoidTable::Step(scores[label] - widest_margin)) return false;
    best.Add({static_cast<uint32_t>(label), LogProbOf(values[step])});
    // Log probabilities rise strictly with the step.
    if (best.full()) lowest_step = SigmoidTable::Step(scores[best.worst().label]);
  }
  best.Finish();
  return true;
}

class FlatLayer final : public OutputLayer {
 public:
  explicit FlatLayer(const formats::FastTextModel& model)
      : softmax_(model.settings.loss == formats::Loss::kSoftmax),
        labels_(model.labels.size()),
        padded_labels_(simd::RoundUp(labels_, kPanelWidth)),
        panels_(padded_labels_ * model.settings.dim) {
    const OutputRows rows(model.output);
    for (size_t label = 0; label < labels_; ++label) {
      for (size_t j = 0; j < rows.dim(); ++j)
        panels_[PanelIndex(label, j, rows.dim())] = rows[label][j];
    }
    if (std::holds_alternative<formats::QuantizedMatrix>(model.output)) scales_ = rows.scales();
    largest_norm_ = Largest(rows.norms());
  }

  void Rank(const RowView& hidden, std::span<const HiddenStats> stats, const Query& query,
            std::span<Ranking> rankings, simd::AlignedArray<float>& scratch) const override {
    constexpr size_t kMaxScores = 1 << 20;
    const size_t tile = std::clamp<size_t>(kMaxScores / padded_labels_, 1, 48);
    scratch.Reserve(std::min(tile, stats.size()) * padded_labels_);
    const MutableRows scores{scratch.data(), padded_labels_};
    // The margin of an inexact hidden vector covers this too, but digits would vary with the CPU.
    const bool inexact = !stats.empty() && stats.front().noise != 0;
    const Rounding rounding =
        inexact && !query.needs_probabilities ? Rounding::kQuickest : Rounding::kFastText;
    for (size_t first = 0; first < stats.size(); first += tile) {
      const size_t lines = std::min(tile, stats.size() - first);
      const RowView tile_hidden{hidden.data + first * hidden.stride, hidden.stride, hidden.dim};
      ScoreLines(panels_.data(), tile_hidden, lines, scores, rounding);
      for (size_t line = 0; line < lines; ++line) {
        Ranking& ranking = rankings[first + line];
        ranking.predictions.clear();
        ranking.trusted = stats[first + line].rows == 0 ||
                          RankLine({scores[line], labels_}, stats[first + line].noise, hidden.dim,
                                   query, ranking.predictions);
      }
    }
  }

 private:
  bool RankLine(std::span<float> scores, float noise, size_t dim, const Query& query,
                std::vector<Prediction>& predictions) const {
    for (size_t label = 0; label < scales_.size(); ++label) scores[label] *= scales_[label];
    const ScoreMargin margin(noise, largest_norm_, dim);
    return softmax_ ? RankSoftmax(scores, margin, noise == 0, query, predictions)
                    : RankSigmoids(sigmoid_, scores, margin, query, predictions);
  }

  bool softmax_;
  SigmoidTable sigmoid_;
  size_t labels_;
  size_t padded_labels_;
  simd::AlignedArray<float> panels_;
  std::vector<float> scales_;  // Empty if all are 1.
  float largest_norm_ = 0;
};

}  // namespace

std::unique_ptr<OutputLayer> MakeFlatLayer(const formats::FastTextModel& model) {
  return std::make_unique<FlatLayer>(model);
}

}  // namespace latent::fasttext
