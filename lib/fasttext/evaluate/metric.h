// One number by which to judge a classifier, under fastText's names for it.
#pragma once

#include <string>
#include <string_view>

#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/predict/label_names.h"

namespace latent::fasttext {

class Metric {
 public:
  // precision, recall, f1, precisionAtRecall:PERCENT or recallAtPrecision:PERCENT, each perhaps
  // followed by :LABEL; or macro-f1. Throws std::invalid_argument for anything else.
  explicit Metric(std::string_view text);

  const std::string& text() const { return text_; }
  bool needs_curve() const {
    return kind_ == Kind::kPrecisionAtRecall || kind_ == Kind::kRecallAtPrecision;
  }

  // Zero where it is undefined. Throws std::invalid_argument if the model lacks the label.
  double Of(const Scorecard& card, const LabelNames& names) const;

  // For a gate. The card leaves out examples whose labels the model lacks; here they are failures.
  double OfAllExamples(const Scorecard& card, const LabelNames& names) const {
    return 1.0 * card.examples() / (card.examples() + card.unknown_labels) * Of(card, names);
  }

 private:
  enum class Kind { kPrecision, kRecall, kF1, kMacroF1, kPrecisionAtRecall, kRecallAtPrecision };

  double BestOnCurve(const std::vector<Counts>& curve) const;

  std::string text_;
  Kind kind_;
  double floor_ = 0;
  std::string label_;
};

}  // namespace latent::fasttext
