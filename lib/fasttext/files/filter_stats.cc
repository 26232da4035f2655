#include "lib/fasttext/files/filter_stats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "formats/json_writer.h"
#include "lib/fasttext/files/verdict_writer.h"

namespace latent::fasttext {
namespace {

using Count = Tally::Count;
using formats::JsonMember;
using formats::JsonMembers;
using formats::OnLines;
using formats::OnOneLine;

// Commonest first.
std::string Labels(const Tally& tally, uint32_t stage, const LabelNames& names) {
  std::vector<uint32_t> labels;
  const auto records = [&](uint32_t label) { return tally[{Count::kLabelled, stage, label}]; };
  for (uint32_t label = 0; label < names.size(); ++label) {
    if (records(label) > 0) labels.push_back(label);
  }
  std::ranges::stable_sort(labels, std::greater(), records);
  JsonMembers members;
  for (const uint32_t label : labels) {
    members.push_back(JsonMember(
        names.Short(label),
        OnOneLine({JsonMember("records", records(label)),
                   JsonMember("kept", tally[{Count::kLabelKept, stage, label}]),
                   JsonMember("kept_bytes", tally[{Count::kLabelKeptBytes, stage, label}])})));
  }
  return OnLines(members, 2);
}

// A quantile is the start of the bin that holds it, so as a threshold it keeps no less than it
// says.
std::string Distribution(const std::vector<std::pair<uint32_t, uint64_t>>& bins) {
  constexpr std::array kPercents = {0,  1,  5,  10, 20, 25, 30, 40, 50,
                                    60, 70, 75, 80, 90, 95, 99, 100};
  std::array<uint64_t, 100> histogram{};
  uint64_t all = 0;
  for (const auto& [bin, count] : bins) {
    histogram[std::min<size_t>(bin / (Tally::kScoreUnit / 100), 99)] += count;
    all += count;
  }
  JsonMembers quantiles;
  auto bin = bins.begin();
  for (uint64_t below = 0; const int percent : kPercents) {
    if (all == 0) break;
    const uint64_t rank = std::min(all * percent / 100, all - 1);
    while (below + bin->second <= rank) below += bin++->second;
    quantiles.push_back(
        JsonMember(fmt::to_string(percent / 100.0), 1.0 * bin->first / Tally::kScoreUnit));
  }
  return OnLines({JsonMember("records", all), JsonMember("quantiles", OnOneLine(quantiles)),
                  JsonMember("histogram", fmt::format("[{}]", fmt::join(histogram, ", ")))},
                 2);
}

}  // namespace

JsonMembers FilterStats(const FilterTotals& totals, std::span<const Stage> stages,
                        data::Shard part) {
  const Tally& tally = totals.tally;
  JsonMembers reasons;
  JsonMembers labels;
  JsonMembers scores;
  JsonMembers spans;
  for (uint32_t index = 0; index < stages.size(); ++index) {
    const Stage& stage = stages[index];
    labels.push_back(JsonMember(stage.name, Labels(tally, index, stage.classifier->names())));
    for (uint32_t score = 0; score <= stage.selection->named().size(); ++score) {
      for (const auto& [cause, count] : tally.Details({Count::kFaults, index, score}))
        reasons.push_back(
            JsonMember(ReasonName(stage, {static_cast<Fault::Cause>(cause), score}), count));
      scores.push_back(JsonMember(ScoreName(stage, score),
                                  Distribution(tally.Details({Count::kScores, index, score}))));
    }
    if (stage.unit == Unit::kDocument) continue;
    spans.push_back(JsonMember(
        stage.name, OnOneLine({JsonMember("labelled", tally[{Count::kSpans, index}]),
                               JsonMember("dropped", tally[{Count::kDropped, index}])})));
  }
  JsonMembers damaged;
  for (const auto& [shard, error] : totals.damaged)
    damaged.push_back(JsonMember(shard, formats::JsonString(error)));

  const uint64_t kept = tally[{Count::kKept}];
  const uint64_t rejected = tally[{Count::kRejected}];
  const uint64_t read = tally[{Count::kInputBytes}];  // A pipe has no size.
  const JsonMembers shards = {JsonMember("part", fmt::format(R"("{}/{}")", part.index, part.count)),
                              JsonMember("finished", totals.finished),
                              JsonMember("damaged", damaged.size())};
  const JsonMembers bytes = {
      JsonMember("read", read == 0 && kept + rejected > 0 ? "null" : fmt::to_string(read)),
      JsonMember("kept", tally[{Count::kKeptFileBytes}]),
      JsonMember("text", tally[{Count::kTextBytes}]),
      JsonMember("kept_text", tally[{Count::kKeptTextBytes}])};
  return {JsonMember("shards", OnOneLine(shards)),    JsonMember("bytes", OnOneLine(bytes)),
          JsonMember("reasons", OnLines(reasons, 1)), JsonMember("labels", OnLines(labels, 1)),
          JsonMember("scores", OnLines(scores, 1)),   JsonMember("spans", OnLines(spans, 1)),
          JsonMember("damaged", OnLines(damaged, 1))};
}

}  // namespace latent::fasttext
