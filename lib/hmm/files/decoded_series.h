// Decodes files only to summarise and to draw them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/evaluate/occupancy.h"
#include "lib/hmm/evaluate/sketch.h"
#include "lib/hmm/files/input/sequence_options.h"

namespace latent::hmm {

struct DecodedSeries {
  static constexpr size_t kMaxSequences = 24;  // Only so many are sketched.
  static constexpr size_t kMaxColumns = 12;

  uint64_t frames = 0;
  uint64_t sequences = 0;
  double log_likelihood = 0;
  std::vector<Occupancy>
      occupancy;  // On the best paths. A state that is not on them has no run: NaN.
  std::vector<Sketch> sketches;
  std::vector<std::vector<Buckets<ValueRange>>> values;  // For each sketch, by column.
};

// `time_field` may be empty. Inputs without a frame are a DataError.
DecodedSeries DecodeSeries(const Model& model, const std::vector<std::string>& inputs,
                           const SequenceOptions& reading, const std::string& time_field,
                           data::Context& context);

}  // namespace latent::hmm
