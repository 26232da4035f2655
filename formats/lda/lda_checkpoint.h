// The state of training between two updates or sweeps. docs/formats.md lists its sections.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/bytes.h"

namespace latent::formats {

// A checkpoint's views point into the trainer that is saved, or into the bytes that were parsed.
struct LdaCheckpoint {
  struct Head {
    uint64_t updates;  // Updates or sweeps made.
    double scale;      // Turns `rows` into counts.
    double eta;
    double earlier_perplexity;  // At three quarters of the run; 0 until it has been measured.
  };

  // How a rank's sampler orders its tokens. docs/formats.md has the rules.
  struct TokenOrder {
    uint32_t parts;    // Of the documents and of the terms; 0 for the order of the corpus.
    uint32_t by_term;  // Within a block.
  };

  struct Sizes {
    size_t alpha = 0;
    size_t totals = 0;
    size_t rows = 0;
    size_t added = 0;
    size_t assignments = 0;
    size_t ranks = 1;
  };

  Head head;
  double earlier_concentration = 0;  // Measured with the earlier perplexity.
  std::string_view run;  // Describes the corpus and the options, which a resumed run must share.
  std::span<const float> alpha;
  std::span<const double> totals;  // Variational Bayes has totals and rows.
  std::span<const float> rows;
  std::span<const float> added;  // In an update, in place of the rows, except in version 1.
  std::span<const uint16_t> assignments;  // Gibbs sampling has the topic of each token,
  std::span<const TokenOrder> orders;     // and an order for each rank, except in version 1.
};

void WriteLdaCheckpoint(const LdaCheckpoint& checkpoint, const ByteSink& sink);

// Only the head and the run.
LdaCheckpoint ParseLdaCheckpointHead(std::string_view bytes);

// Throws a FormatError unless the checkpoint is of this `run`, and its arrays have these sizes.
LdaCheckpoint ParseLdaCheckpoint(std::string_view bytes, std::string_view run,
                                 const LdaCheckpoint::Sizes& sizes);

}  // namespace latent::formats
