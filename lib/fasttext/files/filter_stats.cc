#include "lib/fasttext/files/filter_stats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "formats/json_record.h"
#include "lib/fasttext/files/verdict_writer.h"

namespace latent::fasttext {
namespace {

using Count = Tally::Count;
using Members = std::vector<std::string>;

std::string Member(std::string_view key, const auto& value) {
  return fmt::format("{}: {}", formats::JsonString(key), value);
}

std::string OnOneLine(const Members& members) {
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

// `depth` counts the objects around this one.
std::string OnLines(const Members& members, size_t depth) {
  if (members.empty()) return "{}";
  const std::string indent(2 * depth, ' ');
  return fmt::format("{{\n  {0}{1}\n{0}}}", indent, fmt::join(members, ",\n  " + indent));
}

// Commonest first.
std::string Labels(const Tally& tally, uint32_t stage, const LabelNames& names) {
  std::vector<uint32_t> labels;
  const auto records = [&](uint32_t label) { return tally[{Count::kLabelled, stage, label}]; };
  for (uint32_t label = 0; label < names.size(); ++label) {
    if (records(label) > 0) labels.push_back(label);
  }
  std::ranges::stable_sort(labels, std::greater(), records);
  Members members;
  for (const uint32_t label : labels) {
    members.push_back(
        Member(names.Short(label),
               OnOneLine({Member("records", records(label)),
                          Member("kept", tally[{Count::kLabelKept, stage, label}]),
                          Member("kept_bytes", tally[{Count::kLabelKeptBytes, stage, label}])})));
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
  Members quantiles;
  auto bin = bins.begin();
  for (uint64_t below = 0; const int percent : kPercents) {
    if (all == 0) break;
    const uint64_t rank = std::min(all * percent / 100, all - 1);
    while (below + bin->second <= rank) below += bin++->second;
    quantiles.push_back(
        Member(fmt::to_string(percent / 100.0), 1.0 * bin->first / Tally::kScoreUnit));
  }
  return OnLines({Member("records", all), Member("quantiles", OnOneLine(quantiles)),
                  Member("histogram", fmt::format("[{}]", fmt::join(histogram, ", ")))},
                 2);
}

}  // namespace

std::string FilterStatsJson(const FilterTotals& totals, std::span<const Stage> stages,
                            data::Shard part) {
  const Tally& tally = totals.tally;
  Members reasons;
  Members labels;
  Members scores;
  Members spans;
  for (uint32_t index = 0; index < stages.size(); ++index) {
    const Stage& stage = stages[index];
    labels.push_back(Member(stage.name, Labels(tally, index, stage.classifier->names())));
    for (uint32_t score = 0; score <= stage.selection->named().size(); ++score) {
      for (const auto& [cause, count] : tally.Details({Count::kFaults, index, score}))
        reasons.push_back(
            Member(ReasonName(stage, {static_cast<Fault::Cause>(cause), score}), count));
      scores.push_back(Member(ScoreName(stage, score),
                              Distribution(tally.Details({Count::kScores, index, score}))));
    }
    if (stage.unit == Unit::kDocument) continue;
    spans.push_back(
        Member(stage.name, OnOneLine({Member("labelled", tally[{Count::kSpans, index}]),
                                      Member("dropped", tally[{Count::kDropped, index}])})));
  }
  Members damaged;
  for (const auto& [shard, error] : totals.damaged)
    damaged.push_back(Member(shard, formats::JsonString(error)));

  const uint64_t kept = tally[{Count::kKept}];
  const uint64_t rejected = tally[{Count::kRejected}];
  const uint64_t skipped = tally[{Count::kSkipped}];
  const uint64_t read = tally[{Count::kInputBytes}];  // A pipe has no size.
  const Members shards = {Member("part", fmt::format(R"("{}/{}")", part.index, part.count)),
                          Member("finished", totals.finished), Member("damaged", damaged.size())};
  const Members records = {Member("read", kept + rejected + skipped), Member("kept", kept),
                           Member("rejected", rejected), Member("skipped", skipped)};
  const Members bytes = {
      Member("read", read == 0 && kept + rejected > 0 ? "null" : fmt::to_string(read)),
      Member("kept", tally[{Count::kKeptFileBytes}]), Member("text", tally[{Count::kTextBytes}]),
      Member("kept_text", tally[{Count::kKeptTextBytes}])};
  return OnLines({Member("shards", OnOneLine(shards)), Member("records", OnOneLine(records)),
                  Member("bytes", OnOneLine(bytes)), Member("reasons", OnLines(reasons, 1)),
                  Member("labels", OnLines(labels, 1)), Member("scores", OnLines(scores, 1)),
                  Member("spans", OnLines(spans, 1)), Member("damaged", OnLines(damaged, 1))},
                 0) +
         '\n';
}

}  // namespace latent::fasttext
