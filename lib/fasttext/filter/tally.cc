#include "lib/fasttext/filter/tally.h"

#include <algorithm>

#include "formats/bytes.h"

namespace latent::fasttext {
namespace {

uint32_t BinOf(const Prediction& prediction) {
  constexpr double kBelowLastDigit = 1e-7;
  const auto millionths =
      static_cast<int32_t>(PrintedProbability(prediction) * Tally::kScoreUnit + kBelowLastDigit);
  const int32_t distance = std::min<int32_t>(millionths, Tally::kScoreUnit - 1 - millionths);
  int32_t step = 1;
  while (distance >= 1000 * step) step *= 10;
  return millionths / step * step;
}

}  // namespace

void Tally::Add(const Tally& other) {
  for (const auto& [key, amount] : other.counts_) Add(key, amount);
}

void Tally::AddFindings(const Verdict& verdict) {
  for (uint32_t stage = 0; stage < verdict.findings.size(); ++stage) {
    const Finding& finding = verdict.findings[stage];
    if (!finding.is_labelled()) continue;
    if (!finding.spans.empty()) Add({Count::kSpans, stage}, finding.spans.size());
    if (finding.dropped > 0) Add({Count::kDropped, stage}, finding.dropped);
    const Prediction& top = finding.ranked.front();
    Add({Count::kLabelled, stage, top.label});
    Add({Count::kScores, stage, 0, BinOf(top)});
    for (uint32_t i = 0; i < finding.named.size(); ++i)
      Add({Count::kScores, stage, i + 1, BinOf(finding.named[i])});
    if (verdict.fault) continue;
    Add({Count::kLabelKept, stage, top.label});
    Add({Count::kLabelKeptBytes, stage, top.label}, verdict.text.size());
  }
  if (const std::optional<Fault>& fault = verdict.fault) {
    Add({Count::kFaults, static_cast<uint32_t>(verdict.findings.size() - 1), fault->score,
         static_cast<uint32_t>(fault->cause)});
  }
}

void Tally::AddSkipped(const data::RecordCounts& counts) {
  Add({Count::kSkipped}, counts.skipped());
  for (uint32_t cause = 0; cause < counts.by_cause.size(); ++cause) {
    if (counts.by_cause[cause] > 0) Add({Count::kSkipCauses, 0, 0, cause}, counts.by_cause[cause]);
  }
}

data::Totals Tally::Totals() const {
  data::Totals totals;
  totals.written = (*this)[{Count::kKept}];
  totals.rejected = (*this)[{Count::kRejected}];
  totals.good = totals.written + *totals.rejected;
  for (uint32_t cause = 0; cause < totals.by_cause.size(); ++cause)
    totals.by_cause[cause] = (*this)[{Count::kSkipCauses, 0, 0, cause}];
  return totals;
}

uint64_t Tally::operator[](Key key) const {
  const auto found = counts_.find(key);
  return found == counts_.end() ? 0 : found->second;
}

std::vector<std::pair<uint32_t, uint64_t>> Tally::Details(Key key) const {
  std::vector<std::pair<uint32_t, uint64_t>> details;
  const auto end = counts_.lower_bound({key.count, key.stage, key.item + 1});
  for (auto each = counts_.lower_bound(key); each != end; ++each)
    details.emplace_back(each->first.detail, each->second);
  return details;
}

std::string Tally::ToBytes() const {
  std::string bytes;
  for (const auto& [key, amount] : counts_) {
    formats::AppendField(bytes, key);
    formats::AppendField(bytes, amount);
  }
  return bytes;
}

Tally Tally::FromBytes(std::string_view bytes) {
  Tally tally;
  for (formats::ByteReader rest(bytes); rest.remaining() > 0;) {
    const auto key = rest.Field<Key>("its counts");
    tally.Add(key, rest.Field<uint64_t>("its counts"));
  }
  return tally;
}

}  // namespace latent::fasttext
