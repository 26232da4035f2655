// What a model records of the run that trained it.
#pragma once

#include <cstddef>
#include <span>

#include "formats/provenance.h"
#include "lib/hmm/train/observations.h"
#include "lib/hmm/train/tagger.h"
#include "lib/hmm/train/train_options.h"

namespace latent::hmm {

// Of the options, it has those that hmm-train can set. `state_counts` are those that were tried.
formats::Provenance RecordRun(const Observations& observations, const TrainOptions& options,
                              std::span<const size_t> state_counts);

formats::Provenance RecordRun(const TagCounts& counts);

}  // namespace latent::hmm
