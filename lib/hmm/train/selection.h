// Chooses the number of states, by the Bayesian information criterion (BIC).
#pragma once

#include <cstddef>
#include <span>

#include "formats/bytes.h"
#include "lib/hmm/train/baum_welch.h"

namespace latent::hmm {

// Trains a model with each number of states, and returns the one whose BIC is lowest. What a
// collapse gained does not count. `table` gets them all as TSV.
Trained SelectStates(const Observations& observations, TrainOptions options,
                     std::span<const size_t> state_counts, const formats::ByteSink& table,
                     data::Context& context);

}  // namespace latent::hmm
