// Turns a limit on the resident size of the whole process into room for a decoder's own buffers.
#pragma once

#include <cstddef>

#include "lib/data/observer.h"
#include "lib/hmm/decoding.h"

namespace latent::hmm {

// Make it once the model is loaded, since it measures what the process holds by then.
class MemoryBudget {
 public:
  explicit MemoryBudget(const DecodeOptions& options);

  // Whether the decoder may take so many bytes, besides what readers and writers need.
  bool Allows(size_t bytes) const { return LimitNeeded(bytes) <= limit_; }

  // Throws unless it may, naming a limit that would do.
  void Require(size_t bytes) const;

  // At the end. An input can need more than was set aside, as one of huge chunks does.
  void WarnIfExceeded(data::Observer& observer) const;

 private:
  size_t LimitNeeded(size_t bytes) const;

  size_t limit_;
  size_t peak_ = 0;       // Loading the model may have taken more than it left behind.
  size_t set_aside_ = 0;  // What is resident, and the buffers of readers and writers.
};

}  // namespace latent::hmm
