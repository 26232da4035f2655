// The state of online training between two updates. docs/topic-files.md lists its sections.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/bytes.h"

namespace latent::formats {

// Its views point into the trainer that is saved, or into the bytes that were parsed.
struct LdaCheckpoint {
  struct Head {
    uint64_t updates;
    double scale;  // Turns `rows` into counts.
    double eta;
    double earlier_perplexity;  // What the last is compared with; 0 until it has been measured.
  };

  Head head;
  std::string_view run;  // Describes the corpus and the options, which a resumed run must share.
  std::span<const float> alpha;
  std::span<const double> totals;
  std::span<const float> rows;
};

void WriteLdaCheckpoint(const LdaCheckpoint& checkpoint, const ByteSink& sink);

// A FormatError unless it is of this `run`, and has these numbers of topics and values in `rows`.
LdaCheckpoint ParseLdaCheckpoint(std::string_view bytes, std::string_view run, size_t topics,
                                 size_t row_values);

}  // namespace latent::formats
