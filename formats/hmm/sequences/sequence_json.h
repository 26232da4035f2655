// Writes decoded sequences as JSON Lines, an object for each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/byte_queue.h"
#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/list_writer.h"
#include "formats/hmm/sequences/sequence.h"

namespace latent::formats {

class SequenceJsonWriter final : public SequenceWriter {
 public:
  // Confidences are written only if they have a queue to wait in.
  SequenceJsonWriter(ByteSink sink, const Alphabet& states, ByteQueue* confidences = nullptr);

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values) override { states_.Write(values, sink_); }
  void AppendWithConfidences(std::span<const uint32_t> values,
                             std::span<const float> confidences) override;
  void Score(const SequenceScores& scores) override;
  void End() override;
  void Finish() override {}

 private:
  ByteSink sink_;
  ValueList states_;
  std::optional<ConfidenceList> confidences_;
  std::string text_;
};

}  // namespace latent::formats
