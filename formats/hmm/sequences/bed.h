// Writes decoded sequences as BED: a line for each run of one state, counted from 0, end excluded.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/sequence.h"
#include "formats/queue_reader.h"

namespace latent::formats {

// Positions that no line covers, such as the run of N where an assembly has a gap.
struct Gap {
  uint64_t sequence = 0;  // Counted from 1, in the order of writing.
  uint64_t start = 0;
  uint64_t end = 0;
};

// Confidences become BED's score, their mean from 0 to 1,000. A sequence's scores become a comment.
class BedWriter final : public SequenceWriter {
 public:
  // `gaps` gets the bytes of each Gap, in order, before the writer gets the states there. A
  // position is `width` bases.
  BedWriter(ByteSink sink, const Alphabet& states, ByteQueue& gaps, uint64_t width = 1)
      : sink_(std::move(sink)), states_(states), gaps_(gaps), width_(width) {}

  // With this, the queue gets a GenomeInterval for each position in place of any gaps.
  void TakeIntervals() { intervals_.emplace(gaps_); }

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values, std::span<const float> confidences) override;
  void End(const std::optional<SequenceScores>& scores) override;

 private:
  std::optional<Gap> NextGap();
  void AppendRuns(std::span<const uint32_t> values, std::span<const float> confidences);
  void AppendIntervals(std::span<const uint32_t> values, std::span<const float> confidences);
  void WriteSegment();

  ByteSink sink_;
  const Alphabet& states_;
  ByteQueue& gaps_;
  uint64_t width_;
  std::optional<QueueReader> intervals_;
  std::string popped_;  // From `gaps_`.
  size_t passed_ = 0;   // The bytes of `popped_` whose gaps have been passed.
  uint64_t sequence_ = 0;
  std::string name_;
  std::string line_;

  // The segment that may still grow.
  uint32_t state_ = 0;
  uint64_t start_ = 0;
  uint64_t end_ = 0;
  double confidence_sum_ = 0;
  uint64_t confidences_ = 0;
};

}  // namespace latent::formats
