// How many records a job has read, written and skipped.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>

namespace latent::data {

// Receipts hold these numbers, and reports the names.
enum class SkipCause { kFile, kEncoding, kSyntax, kField, kContent, kImpossible, kRepeated };
inline constexpr auto kSkipCauses = std::to_array<std::string_view>(
    {"unreadable-file", "encoding", "syntax", "field", "content", "impossible", "repeated"});

struct RecordCounts {
  uint64_t skipped() const { return std::reduce(by_cause.begin(), by_cause.end()); }

  void Skip(SkipCause cause, uint64_t records) { by_cause[static_cast<size_t>(cause)] += records; }
  void Add(const RecordCounts& more) {
    good += more.good;
    for (size_t i = 0; i < by_cause.size(); ++i) by_cause[i] += more.by_cause[i];
  }

  uint64_t good = 0;
  std::array<uint64_t, kSkipCauses.size()> by_cause{};
};

struct Totals : RecordCounts {
  uint64_t written = 0;              // A model or a report holds no records.
  std::optional<uint64_t> rejected;  // By a filter.
};

}  // namespace latent::data
