#include "lib/fasttext/filter/selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "formats/remedy.h"
#include "formats/text.h"

namespace latent::fasttext {
namespace {

// More than the offset of a printed score, with its rounding.
constexpr double kSlack = 3e-5;

bool IsBound(double least, double most) { return least > 0 || std::isfinite(most); }

// The score that decides is fastText's.
std::optional<Fault::Cause> Compare(Prediction prediction, double least, double most) {
  if (!IsBound(least, most)) return std::nullopt;
  prediction.correction = 0;
  const double score = PrintedProbability(prediction);
  if (score < least) return Fault::Cause::kLow;
  return score > most ? std::optional(Fault::Cause::kHigh) : std::nullopt;
}

bool IsNearBound(const Prediction& prediction, double least, double most) {
  return (least > 0 && prediction.IsCloseTo(least, kSlack)) ||
         (std::isfinite(most) && prediction.IsCloseTo(most, kSlack));
}

}  // namespace

Selection::Selection(const LabelNames& names, const std::vector<std::string>& keep,
                     double common_threshold, double ceiling, std::vector<Named> named)
    : wanted_(keep.empty() ? std::vector<bool>(names.size(), true) : LabelIndex(names).Mask(keep)),
      thresholds_(names.size(), common_threshold),
      ceiling_(ceiling),
      named_(std::move(named)) {}

std::vector<Query> Selection::Queries(Query query) const {
  const auto [lowest, highest] = std::ranges::minmax(thresholds_);
  // A rejected record still gets its top label, unless that would mean ranking a long list.
  const double floor = lowest - kSlack;
  query.threshold = query.k == 1 ? 0 : static_cast<float>(std::max(floor, 0.0));
  if (IsBound(highest, ceiling_)) {
    query.needs_probabilities = true;
    query.is_close_call = [this](std::span<const Prediction> predictions) {
      return IsCloseCall(predictions);
    };
  }
  std::vector<Query> queries = {query};
  for (const Named& named : named_) {
    Query& own = queries.emplace_back(Query{.labels = std::vector<bool>(wanted_.size())});
    own.labels[named.label] = true;
    own.is_close_call = [named](std::span<const Prediction> predictions) {
      return !predictions.empty() && IsNearBound(predictions.front(), named.least, named.most);
    };
  }
  return queries;
}

double Selection::HighestThreshold() const {
  double highest = 0;
  for (size_t label = 0; label < wanted_.size(); ++label) {
    if (wanted_[label]) highest = std::max(highest, thresholds_[label]);
  }
  return highest;
}

void Selection::Check(const Query& query, bool sums_to_one,
                      const std::string& for_own_score) const {
  bool can_keep = false;
  for (size_t label = 0; label < wanted_.size(); ++label)
    can_keep |= wanted_[label] && query.Ranks(label);
  if (!can_keep) throw formats::OptionError("no label to keep is ranked", "add it to --labels");

  const bool ranks_all = std::ranges::count(query.labels, false) == 0;
  if (!sums_to_one || !ranks_all) return;
  const double least_top_score = 1.0 / wanted_.size();
  const auto refuse = [&](double bound, std::string_view outcome) {
    throw formats::OptionError(
        fmt::format("the threshold {} {}, since the top label of {} always scores {:.3g} or more",
                    bound, outcome, wanted_.size(), least_top_score),
        for_own_score);
  };
  const bool shortens_lists = query.k != 1 && std::ranges::max(thresholds_) > 0;
  const double highest = HighestThreshold();
  if (!shortens_lists && highest > 0 && highest < least_top_score) refuse(highest, "has no effect");
  if (ceiling_ < least_top_score) refuse(ceiling_, "keeps nothing");
}

bool Selection::keeps_everything() const {
  const auto is_bound = [](const Named& named) { return IsBound(named.least, named.most); };
  return std::ranges::count(wanted_, false) == 0 && !IsBound(HighestThreshold(), ceiling_) &&
         std::ranges::none_of(named_, is_bound);
}

std::optional<Fault> Selection::Judge(const Prediction& top,
                                      std::span<const Prediction> of_named) const {
  if (!wanted_[top.label]) return Fault{Fault::Cause::kLabel};
  if (const auto cause = Compare(top, thresholds_[top.label], ceiling_)) return Fault{*cause};
  for (uint32_t i = 0; i < named_.size(); ++i) {
    if (const auto cause = Compare(of_named[i], named_[i].least, named_[i].most))
      return Fault{*cause, i + 1};
  }
  return std::nullopt;
}

std::vector<Prediction> Selection::Listed(std::span<const Prediction> predictions) const {
  std::vector<Prediction> listed;
  for (const Prediction& prediction : predictions) {
    if (listed.empty() || !Compare(prediction, thresholds_[prediction.label], INFINITY))
      listed.push_back(prediction);
  }
  return listed;
}

std::string Selection::Fingerprint() const {
  std::string text = fmt::format("{}", ceiling_);
  for (size_t label = 0; label < wanted_.size(); ++label)
    text += wanted_[label] ? fmt::format(",{}", thresholds_[label]) : ",";
  for (const auto& [label, least, most] : named_)
    text += fmt::format(";{},{},{}", label, least, most);
  return text;
}

bool Selection::IsCloseCall(std::span<const Prediction> predictions) const {
  return std::ranges::any_of(predictions, [&](const Prediction& prediction) {
    const bool is_top = &prediction == predictions.data();
    return IsNearBound(prediction, thresholds_[prediction.label], is_top ? ceiling_ : INFINITY);
  });
}

}  // namespace latent::fasttext
