// Forward-backward for a caller who has all the sequences at hand, and wants one answer for them.
#pragma once

#include <vector>

#include "lib/data/context.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/hmm/memory_source.h"

namespace latent::hmm {

// The natural logarithm, summed over the sequences. Minus infinity if one is impossible.
double LogLikelihood(const ProbTables& tables, const MemorySource::Sequences& sequences,
                     data::Context& context);

// Returns the same, and sets the probability of each state at each frame, frame after frame.
// An impossible sequence is refused as by MemorySource.
double Smooth(const ProbTables& tables, const MemorySource::Sequences& sequences,
              std::vector<double>& probabilities, data::Context& context);

}  // namespace latent::hmm
