// Turns a limit on the resident size of the whole process into room for a decoder's own buffers.
#pragma once

#include <cstddef>
#include <optional>

#include "lib/data/observer.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/io/context.h"

namespace latent::hmm {

// Make the budget once the model is loaded, since it measures what the process holds by then.
// Without a limit it measures nothing, and leaves the readers of the process alone.
class MemoryBudget {
 public:
  explicit MemoryBudget(const DecodeOptions& options);

  // Whether the decoder can take so many bytes and leave readers and writers plenty.
  bool Allows(size_t bytes) const;

  // Claims the decoder's bytes, before any input is opened: from then on, readers keep to what is
  // left. Throws if the bytes do not fit at all, naming a limit that would do. `forgone` is what
  // more threads would have taken, had there been room.
  void Claim(size_t bytes, size_t forgone = 0);

  // Tells the observer the peak, at the end. The sizes are estimates, so it may pass the limit.
  void NotePeak(data::Observer& observer) const;

 private:
  size_t LimitNeeded(size_t bytes) const;

  size_t limit_;
  size_t threads_;
  size_t peak_ = 0;       // Loading the model may have taken more than it left behind.
  size_t set_aside_ = 0;  // What is resident, and the buffers of readers and writers.
};

// Builds the tables only if they fit.
ProbTables TablesWithinBudget(const formats::HmmParameters& parameters,
                              const DecodeOptions& options);

}  // namespace latent::hmm
