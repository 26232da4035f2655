// The totals of ft-filter, and what they add to the report of a run. docs/formats.md describes
// that.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "formats/json_writer.h"
#include "lib/data/shard.h"
#include "lib/fasttext/filter/tally.h"

namespace latent::fasttext {

struct FilterTotals {
  Tally tally;  // Of the finished shards, whichever run finished them.
  uint64_t finished = 0;
  std::map<std::string, std::string> damaged;  // The error of each shard that was skipped.
};

formats::JsonMembers FilterStats(const FilterTotals& totals, std::span<const Stage> stages,
                                 data::Shard part);

}  // namespace latent::fasttext
