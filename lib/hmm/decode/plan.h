// How the work of decoding is divided, so that it is fast and fits in the context's memory. Making
// a plan claims that memory, and leaves the rest to readers. If nothing fits, it is a JobError that
// names a limit that would do.
#pragma once

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/forward_backward/forward_backward.h"

namespace latent::hmm {

struct Plan {
  int threads;
  size_t max_batch;  // The frames that a thread takes at a time.
  size_t max_block;  // The frames in one table.
};

// Gives up threads, and then shortens the blocks, until the plan fits.
Plan PlanPaths(const Model& model, const DecodeOptions& options, data::Context& context);

// The threads that fit beside a store of so many bytes.
int PlanPosteriors(const Model& model, ForwardBackward::Goal goal, size_t store_bytes,
                   data::Context& context);

// The frames that are taken at a time.
size_t PlanFiltered(const Model& model, data::Context& context);

}  // namespace latent::hmm
