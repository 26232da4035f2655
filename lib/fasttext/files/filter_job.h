// The work of ft-filter: one stream, or a tree of shards that can be run again.
#pragma once

#include <optional>
#include <vector>

#include "lib/data/mirror.h"
#include "lib/fasttext/files/filter_stats.h"
#include "lib/fasttext/files/verdict_writer.h"

namespace latent::fasttext {

struct FilterOptions {
  data::RecordInputs inputs;
  std::vector<Stage> stages;  // Each has a selection.
  bool exact = false;
  VerdictOptions fields;
  std::optional<size_t> split_stage;  // In a tree, each of its labels has a folder.
};

// The caller commits the outputs.
FilterTotals FilterStream(const FilterOptions& options, data::RecordOutputs& outputs,
                          data::Context& context);

// Commits each shard as it is finished, and passes over those that an earlier run has finished.
FilterTotals FilterTree(const FilterOptions& options, const data::Mirror& mirror,
                        data::Context& context);

}  // namespace latent::fasttext
