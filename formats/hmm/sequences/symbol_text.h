// Writes sequences as text, a line for each.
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

// Tabs separate the name, the values, the confidences and the scores, as far as there are any.
// No value is held back between calls.
class SymbolTextWriter final : public SequenceWriter {
 public:
  // `alphabet` may grow meanwhile. Confidences are written only if they have a queue to wait in.
  SymbolTextWriter(ByteSink sink, const Alphabet& alphabet, bool names = false,
                   ByteQueue* confidences = nullptr);

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values) override { values_.Write(values, sink_); }
  void AppendWithConfidences(std::span<const uint32_t> values,
                             std::span<const float> confidences) override;
  void Score(const SequenceScores& scores) override;
  void End() override;
  void Finish() override {}

 private:
  ByteSink sink_;
  bool names_;
  ValueList values_;
  std::optional<ConfidenceList> confidences_;
  std::string ending_;
};

}  // namespace latent::formats
