// The state of ft-train between two minibatches. docs/formats.md lists its sections.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/bytes.h"

namespace latent::formats {

// The views point into the trainer that is saved, or into the bytes that were parsed.
struct FastTextCheckpoint {
  struct Head {
    uint64_t block = 0;    // Of the text, counting on from one epoch to the next.
    uint64_t example = 0;  // The next in that block.
    uint64_t steps = 0;
    uint64_t examples = 0;  // In all those steps.
    double loss = 0;
  };

  Head head;
  std::string_view run;  // Describes the examples and the options, which a resumed run must share.
  std::span<const float> input;
  std::span<const float> output;
};

void WriteFastTextCheckpoint(const FastTextCheckpoint& checkpoint, const ByteSink& sink);

// Only the head and the run.
FastTextCheckpoint ParseFastTextCheckpointHead(std::string_view bytes);

// Throws a FormatError unless the checkpoint has the run and the sizes of `like`.
FastTextCheckpoint ParseFastTextCheckpoint(std::string_view bytes, const FastTextCheckpoint& like);

}  // namespace latent::formats
