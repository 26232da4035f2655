// One number by which to judge a classifier, under fastText's names for it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/label_names.h"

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

  struct Value {
    double value = 0;                 // Zero where it is undefined.
    std::optional<double> threshold;  // For a point on a curve: the --threshold that gives it.
  };

  // The label that the metric is for, if any. Throws std::invalid_argument if the model lacks it.
  std::optional<uint32_t> Label(const LabelNames& names) const;
  Value Of(const Scorecard& card, std::optional<uint32_t> label) const;

 private:
  enum class Kind { kPrecision, kRecall, kF1, kMacroF1, kPrecisionAtRecall, kRecallAtPrecision };

  Value BestOnCurve(const std::vector<Scorecard::CurvePoint>& curve) const;

  std::string text_;
  Kind kind_;
  double floor_ = 0;
  std::string label_;
};

}  // namespace latent::fasttext
