#include "lib/fasttext/predict/selection.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/remedy.h"
#include "formats/text.h"

namespace latent::fasttext {
namespace {

// More than the offset of a printed score, with its rounding.
constexpr double kSlack = 3e-5;

// The score that decides is fastText's.
bool Reaches(Prediction prediction, double threshold) {
  if (threshold <= 0) return true;
  prediction.correction = 0;
  std::string printed;
  AppendProbability(printed, prediction);
  return formats::ParseNumber<double>(printed) >= threshold;
}

}  // namespace

Selection::Selection(const LabelNames& names, const std::vector<std::string>& keep,
                     double common_threshold)
    : wanted_(keep.empty() ? std::vector<bool>(names.size(), true) : LabelIndex(names).Mask(keep)),
      common_threshold_(common_threshold),
      thresholds_(names.size(), common_threshold) {}

void Selection::Shape(Query& query) const {
  const auto [lowest, highest] = std::minmax_element(thresholds_.begin(), thresholds_.end());
  // A rejected record still gets its top label, unless that would mean ranking a long list.
  const double floor = std::min(*lowest, common_threshold_) - kSlack;
  query.threshold = query.k == 1 ? 0 : static_cast<float>(std::max(floor, 0.0));
  if (std::max(*highest, common_threshold_) <= 0) return;
  query.needs_probabilities = true;
  query.is_close_call = [this](std::span<const Prediction> predictions) {
    return IsCloseCall(predictions);
  };
}

double Selection::HighestThreshold() const {
  double highest = 0;
  for (size_t label = 0; label < wanted_.size(); ++label) {
    if (wanted_[label]) highest = std::max(highest, thresholds_[label]);
  }
  return highest;
}

void Selection::Check(const Query& query, bool sums_to_one) const {
  bool can_keep = false;
  for (size_t label = 0; label < wanted_.size(); ++label)
    can_keep |= wanted_[label] && query.Ranks(label);
  if (!can_keep) throw formats::OptionError("no label to keep is ranked", "add it to --labels");

  const bool ranks_all = std::ranges::count(query.labels, false) == 0;
  const bool shortens_lists = query.k != 1 && common_threshold_ > 0;
  const double highest = HighestThreshold();
  const double least_top_score = 1.0 / wanted_.size();
  if (!sums_to_one || !ranks_all || shortens_lists || highest <= 0 || highest >= least_top_score)
    return;
  throw formats::OptionError(
      fmt::format(
          "the threshold {} has no effect, since the top label of {} always scores {:.3g} or more",
          highest, wanted_.size(), least_top_score),
      "to filter by one label's own score, name that label with --labels");
}

bool Selection::keeps_every_label() const {
  return std::ranges::count(wanted_, false) == 0 && HighestThreshold() <= 0;
}

bool Selection::Keeps(std::span<const Prediction> predictions) const {
  if (predictions.empty()) return false;
  const Prediction& top = predictions.front();
  return wanted_[top.label] && Reaches(top, thresholds_[top.label]);
}

std::span<const Prediction> Selection::Listed(std::span<const Prediction> predictions) const {
  while (predictions.size() > 1 && !Reaches(predictions.back(), common_threshold_)) {
    predictions = predictions.first(predictions.size() - 1);
  }
  return predictions;
}

bool Selection::IsCloseCall(std::span<const Prediction> predictions) const {
  return std::any_of(predictions.begin(), predictions.end(), [&](const Prediction& prediction) {
    const double threshold =
        &prediction == predictions.data() ? thresholds_[prediction.label] : common_threshold_;
    return threshold > 0 && prediction.IsCloseTo(threshold, kSlack);
  });
}

}  // namespace latent::fasttext
