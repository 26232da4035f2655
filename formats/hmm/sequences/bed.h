// Writes decoded sequences as BED: a line for each run of one state, counted from 0, end excluded.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/sequence.h"

namespace latent::formats {

// Confidences become BED's score, their mean from 0 to 1,000. A sequence's scores become a comment.
class BedWriter final : public SequenceWriter {
 public:
  BedWriter(ByteSink sink, const Alphabet& states);

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values) override { AppendWithConfidences(values, {}); }
  void AppendWithConfidences(std::span<const uint32_t> values,
                             std::span<const float> confidences) override;
  void Score(const SequenceScores& scores) override;
  void End() override { WriteSegment(); }
  void Finish() override {}

 private:
  void WriteSegment();

  ByteSink sink_;
  const Alphabet& states_;
  std::string name_;
  std::string line_;

  // The segment that may still grow.
  uint32_t state_ = 0;
  uint64_t start_ = 0;
  uint64_t end_ = 0;
  double confidence_sum_ = 0;
  bool has_confidences_ = false;
};

}  // namespace latent::formats
