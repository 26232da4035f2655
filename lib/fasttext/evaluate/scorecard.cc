#include "lib/fasttext/evaluate/scorecard.h"

#include <algorithm>

namespace latent::fasttext {

uint32_t Scorecard::UnknownLabel(const std::string& name) {
  const size_t known = by_label_.size() - unknown_names_.size();
  const uint32_t label = known + unknown_names_.Add(name);
  by_label_.resize(known + unknown_names_.size());
  return label;
}

void Scorecard::Add(std::span<const uint32_t> gold, std::span<const Prediction> predictions) {
  ++examples_;
  overall_.gold += gold.size();
  for (const uint32_t label : gold) ++by_label_[label].gold;
  for (const Prediction& prediction : predictions) {
    const auto listed = std::count(gold.begin(), gold.end(), prediction.label);
    const bool hit = listed > 0;
    for (Counts* counts : {&overall_, &by_label_[prediction.label]}) {
      ++counts->predicted;
      counts->hits += hit ? 1 : 0;
      counts->repeated_hits += hit ? listed - 1 : 0;
    }
    if (!hit && !gold.empty() && &prediction == predictions.data())
      ++confusions_[{gold.front(), prediction.label}];
    if (!predictions_.empty()) predictions_[prediction.label].push_back({prediction.log_prob, hit});
  }
}

double Scorecard::MacroF1() const {
  double sum = 0;
  size_t labels = 0;
  for (const Counts& counts : by_label_) {
    if (counts.gold + counts.predicted == 0) continue;
    sum += counts.f1();
    ++labels;
  }
  return labels == 0 ? NAN : sum / labels;
}

std::vector<Scorecard::Confusion> Scorecard::Confusions(size_t max_count) const {
  std::vector<Confusion> list;
  list.reserve(confusions_.size());
  for (const auto& [labels, count] : confusions_)
    list.push_back({labels.first, labels.second, count});
  std::stable_sort(list.begin(), list.end(),
                   [](const Confusion& a, const Confusion& b) { return a.count > b.count; });
  list.resize(std::min(max_count, list.size()));
  return list;
}

std::vector<Scorecard::CurvePoint> Scorecard::Curve(std::optional<uint32_t> label) const {
  std::vector<ScoredLabel> sorted;
  for (size_t each = 0; each < predictions_.size(); ++each) {
    if (label.value_or(each) == each)
      sorted.insert(sorted.end(), predictions_[each].begin(), predictions_[each].end());
  }
  std::sort(sorted.begin(), sorted.end(),
            [](const ScoredLabel& a, const ScoredLabel& b) { return a.log_prob > b.log_prob; });
  std::vector<CurvePoint> curve;
  Counts counts{.gold = (label ? by_label_[*label] : overall_).gold};
  for (size_t i = 0; i < sorted.size(); ++i) {
    ++counts.predicted;
    counts.hits += sorted[i].hit ? 1 : 0;
    if (i + 1 == sorted.size() || sorted[i + 1].log_prob != sorted[i].log_prob) {
      curve.push_back({sorted[i].log_prob, counts});
    }
  }
  return curve;
}

}  // namespace latent::fasttext
