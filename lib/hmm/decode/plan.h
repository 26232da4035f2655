// How the work of Viterbi decoding is divided, so that it is fast and fits in the memory allowed.
#pragma once

#include <cstddef>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/files/memory_budget.h"

namespace latent::hmm {

struct Plan {
  int threads;
  size_t max_batch;  // The symbols that a thread takes at a time.
  size_t max_block;  // The symbols in one table.
};

// The symbols in one table, if memory is no object.
size_t FastestBlock(size_t states);

// Gives up threads, and then shortens the blocks, until the budget allows it. Throws if it never
// does. The ScoreTables must not have been built yet. `likelihood_bytes` are for each thread.
Plan MakePlan(const formats::HmmParameters& parameters, size_t likelihood_bytes,
              const DecodeOptions& options, MemoryBudget& budget);

}  // namespace latent::hmm
