#include "lib/fasttext/evaluate/metric.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "formats/text.h"

namespace latent::fasttext {
namespace {

std::string_view TakePart(std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(':'));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

}  // namespace

Metric::Metric(std::string_view text) : text_(text) {
  constexpr std::array<std::string_view, 6> kNames = {
      "precision", "recall", "f1", "macro-f1", "precisionAtRecall", "recallAtPrecision"};
  const auto* name = std::find(kNames.begin(), kNames.end(), TakePart(text));
  kind_ = static_cast<Kind>(name - kNames.begin());
  if (needs_curve()) floor_ = formats::ParseNumber<double>(TakePart(text)).value_or(-1) / 100;
  label_ = text;
  if (name == kNames.end() || !(floor_ >= 0 && floor_ <= 1) ||
      (kind_ == Kind::kMacroF1 && !label_.empty())) {
    throw std::invalid_argument(
        fmt::format("{} is no metric; try f1, f1:LABEL, macro-f1, precision, recall, "
                    "precisionAtRecall:30 or recallAtPrecision:90",
                    formats::Quote(text_)));
  }
  if (floor_ > 0 && floor_ <= 0.01) {
    throw std::invalid_argument(
        fmt::format("{} takes a percentage above 1, such as 90 for 0.9", *name));
  }
}

std::optional<uint32_t> Metric::Label(const LabelNames& names) const {
  if (label_.empty()) return std::nullopt;
  const std::vector<uint32_t> labels = LabelIndex(names).Require(label_);
  if (labels.size() > 1)
    throw std::invalid_argument(formats::Quote(label_) + " names several labels");
  return labels.front();
}

Metric::Value Metric::Of(const Scorecard& card, std::optional<uint32_t> label) const {
  if (needs_curve()) return BestOnCurve(card.Curve(label));
  const Counts& counts = label ? card.by_label()[*label] : card.overall();
  const double value = kind_ == Kind::kPrecision ? counts.precision()
                       : kind_ == Kind::kRecall  ? counts.recall()
                       : kind_ == Kind::kF1      ? counts.f1()
                                                 : card.MacroF1();
  return {std::isnan(value) ? 0 : value};
}

Metric::Value Metric::BestOnCurve(const std::vector<Scorecard::CurvePoint>& curve) const {
  const bool wants_precision = kind_ == Kind::kPrecisionAtRecall;
  Value best;
  for (const Scorecard::CurvePoint& point : curve) {
    const Counts& counts = point.counts;
    if ((wants_precision ? counts.recall() : counts.precision()) < floor_) continue;
    const double value = wants_precision ? counts.precision() : counts.recall();
    // The threshold is the probability without its offset, rounded down to six decimals.
    if (value > best.value)
      best = {value, std::max(std::floor((point.score() - kProbOffset) * 1e6 - 0.5), 0.0) / 1e6};
  }
  return best;
}

}  // namespace latent::fasttext
