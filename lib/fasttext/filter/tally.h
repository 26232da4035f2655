// What a filter has seen and kept. Tallies add up exactly, in any order.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/data/totals.h"
#include "lib/fasttext/filter/cascade.h"

namespace latent::fasttext {

class Tally {
 public:
  // Receipts hold these numbers.
  enum class Count : uint32_t {
    kKept,  // Records.
    kRejected,
    kSkipped,
    kTextBytes,
    kKeptTextBytes,
    kInputBytes,  // As they are stored.
    kKeptFileBytes,
    // The rest are for each stage,
    kSpans,
    kDropped,
    // and for each of its labels,
    kLabelled,
    kLabelKept,
    kLabelKeptBytes,
    // or for each of its scores, as a Fault numbers them, with the cause or the bin as the detail.
    kFaults,
    kScores,
    kSkipCauses,  // Of no stage, with the cause as the detail.
  };

  struct Key {
    Count count;
    uint32_t stage = 0;
    uint32_t item = 0;
    uint32_t detail = 0;

    auto operator<=>(const Key&) const = default;
  };

  // A score's bin is its millionths, cut down to three digits of its distance from 0 or from 1.
  static constexpr uint32_t kScoreUnit = 1'000'000;

  void Add(Key key, uint64_t amount = 1) { counts_[key] += amount; }
  void Add(const Tally& other);
  // Counts what is for each stage.
  void AddFindings(const Verdict& verdict);
  void AddSkipped(const data::RecordCounts& counts);

  data::Totals Totals() const;
  uint64_t operator[](Key key) const;
  // The details that have been counted for the key, in order, with their counts.
  std::vector<std::pair<uint32_t, uint64_t>> Details(Key key) const;

  std::string ToBytes() const;
  static Tally FromBytes(std::string_view bytes);

 private:
  std::map<Key, uint64_t> counts_;
};

}  // namespace latent::fasttext
