#include "lib/hmm/evaluate/agreement.h"

#include <algorithm>
#include <functional>

#include "formats/limits.h"
#include "lib/simd/assignment.h"

namespace latent::hmm {

using formats::Alphabet;

void Agreement::Add(std::string_view gold, std::string_view predicted, uint64_t count) {
  const Pair pair(gold_.Add(gold), predicted_.Add(predicted));
  formats::RequireWithinLimit(std::max(gold_.size(), predicted_.size()), "labels",
                              formats::kMaxTags);
  if (pair != last_) {
    const bool is_new_gold = !last_ || last_->first != pair.first;
    const bool is_new_prediction = !last_ || last_->second != pair.second;
    if (is_new_gold && is_new_prediction) Break();
    began_together_ = is_new_gold && is_new_prediction;
    segments_.gold += is_new_gold ? 1 : 0;
    segments_.predicted += is_new_prediction ? 1 : 0;
    last_ = pair;
  }
  pairs_[pair].positions += count;
}

void Agreement::Break() {
  if (last_ && began_together_) ++pairs_[*last_].segments;
  last_.reset();
}

bool Agreement::shares_a_label() const {
  return std::ranges::any_of(GoldOfPredicted(/*matches=*/false),
                             [](uint32_t gold) { return gold != Alphabet::kAbsent; });
}

std::vector<uint32_t> Agreement::GoldOfPredicted(bool matches) const {
  std::vector<uint32_t> golds(predicted_.size());
  for (uint32_t id = 0; id < predicted_.size(); ++id) golds[id] = gold_.Find(predicted_[id]);
  if (!matches) return golds;
  const size_t size = std::max(gold_.size(), predicted_.size());
  std::vector<int64_t> gains(size * size);
  for (const auto& [pair, counts] : pairs_)
    gains[pair.second * size + pair.first] = counts.positions;
  golds = simd::BestAssignment(gains, size);
  std::ranges::replace_if(
      golds, [&](uint32_t gold) { return gold >= gold_.size(); }, Alphabet::kAbsent);
  golds.resize(predicted_.size());
  return golds;
}

// Hubert and Arabie's.
double Agreement::AdjustedRand() const {
  const auto pairs_among = [](double count) { return count * (count - 1) / 2; };
  std::vector<double> of_gold(gold_.size());
  std::vector<double> of_predicted(predicted_.size());
  double both = 0;
  double all = 0;
  for (const auto& [pair, counts] : pairs_) {
    of_gold[pair.first] += counts.positions;
    of_predicted[pair.second] += counts.positions;
    both += pairs_among(counts.positions);
    all += counts.positions;
  }
  double gold = 0;
  double predicted = 0;
  for (const double count : of_gold) gold += pairs_among(count);
  for (const double count : of_predicted) predicted += pairs_among(count);
  if (gold == both && predicted == both) return 1;
  const double chance = gold * predicted / pairs_among(all);
  return (both - chance) / ((gold + predicted) / 2 - chance);
}

AgreementReport Agreement::Report(bool matches) const {
  AgreementReport report{.segments = segments_, .adjusted_rand = AdjustedRand()};
  const std::vector<uint32_t> golds = GoldOfPredicted(matches);
  for (uint32_t id = 0; id < gold_.size(); ++id) report.labels.push_back({std::string(gold_[id])});
  std::vector<size_t> label_of_predicted;
  for (uint32_t id = 0; id < predicted_.size(); ++id) {
    const std::string name(predicted_[id]);
    label_of_predicted.push_back(std::min<size_t>(golds[id], report.labels.size()));
    if (golds[id] == Alphabet::kAbsent) {
      report.labels.push_back({matches ? "(" + name + ")" : name});
    } else if (name != report.labels[golds[id]].name) {
      report.labels[golds[id]].matched = name;
    }
  }

  for (const auto& [pair, counts] : pairs_) {
    AgreementReport::Label& gold = report.labels[pair.first];
    AgreementReport::Label& predicted = report.labels[label_of_predicted[pair.second]];
    gold.positions.gold += counts.positions;
    predicted.positions.predicted += counts.positions;
    report.positions.predicted = report.positions.gold += counts.positions;
    if (&gold == &predicted) {
      gold.positions.right += counts.positions;
      report.positions.right += counts.positions;
      report.segments.right += counts.segments;
    } else {
      report.confusions.push_back({gold.name, predicted.name, counts.positions});
    }
  }
  std::ranges::stable_sort(report.labels, std::greater(), [](const AgreementReport::Label& label) {
    return label.positions.gold;
  });
  std::ranges::stable_sort(report.confusions, std::greater(), &AgreementReport::Confusion::count);
  return report;
}

}  // namespace latent::hmm
