#include "lib/fasttext/predict/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "formats/fasttext/thresholds.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::fasttext {
namespace {

// More than the fast path's tolerance, or the offset of a printed score, with its rounding.
constexpr double kSlack = 3e-5;

bool Reaches(const Prediction& prediction, double threshold) {
  if (threshold <= 0) return true;
  std::string printed;
  AppendProbability(printed, prediction);
  return formats::ParseNumber<double>(printed) >= threshold;
}

}  // namespace

Selection::Selection(const LabelNames& names, const std::vector<std::string>& keep,
                     double common_threshold, const std::string& thresholds_path)
    : wanted_(keep.empty() ? std::vector<bool>(names.size(), true) : LabelIndex(names).Mask(keep)),
      common_threshold_(common_threshold),
      thresholds_(names.size(), common_threshold) {
  if (!thresholds_path.empty()) ReadThresholds(names, thresholds_path);
}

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

void Selection::RequireEffect(const Query& query) const {
  const bool ranks_all = std::ranges::count(query.labels, false) == 0;
  const bool shortens_lists = query.k != 1 && common_threshold_ > 0;
  const double highest = HighestThreshold();
  const double least_top_score = 1.0 / wanted_.size();
  if (!ranks_all || shortens_lists || highest <= 0 || highest >= least_top_score) return;
  throw std::invalid_argument(fmt::format(
      "the threshold {} has no effect, since the top label of {} always scores {:.3g} or more; "
      "to filter by one label's own score, name that label with --labels",
      highest, wanted_.size(), least_top_score));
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

void Selection::ReadThresholds(const LabelNames& names, const std::string& path) {
  io::Input input = data::OpenText(path, io::Unconverted());
  const std::string text = input.ReadAll(formats::kMaxTextFileBytes);
  const LabelIndex index(names);
  const auto is_label = [&](std::string_view name) { return !index.FindAll(name).empty(); };
  const auto entries =
      data::InFile(input.name(), [&] { return formats::ParseThresholds(text, is_label); });
  std::set<std::string_view> seen;
  for (const auto& entry : entries) {
    std::vector<uint32_t> labels;
    try {
      labels = index.Require(entry.label);
    } catch (const std::invalid_argument& error) {
      throw data::DataError(input.name(), entry.line, error.what());
    }
    const std::optional<uint32_t> own = index.FindOne(entry.label);
    if (!seen.insert(own ? names.Short(*own) : names.WithoutPrefix(entry.label)).second) {
      throw data::DataError(input.name(), entry.line,
                            fmt::format("{} is listed twice", formats::Quote(entry.label)));
    }
    // A label's own line wins over that of its language, whichever comes first.
    for (const uint32_t label : labels) {
      if (own || !seen.contains(names.Short(label))) thresholds_[label] = entry.value;
    }
  }
}

bool Selection::IsCloseCall(std::span<const Prediction> predictions) const {
  return std::any_of(predictions.begin(), predictions.end(), [&](const Prediction& prediction) {
    const double threshold =
        &prediction == predictions.data() ? thresholds_[prediction.label] : common_threshold_;
    return threshold > 0 && std::abs(prediction.probability() - threshold) < kSlack;
  });
}

}  // namespace latent::fasttext
