// Writes sentences as text: a token a line, and an empty line after each sentence.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/byte_queue.h"
#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/sequence.h"

namespace latent::formats {

// Writes a value on each line, and an empty line after each sequence.
class TokenListWriter final : public SequenceWriter {
 public:
  // `alphabet` may grow meanwhile.
  TokenListWriter(ByteSink sink, const Alphabet& alphabet);

  void Begin(const SequenceName& /*name*/) override {}
  void Append(std::span<const uint32_t> values) override;
  void End() override { sink_("\n"); }
  void Finish() override {}

 private:
  ByteSink sink_;
  const Alphabet& alphabet_;
  std::string text_;
};

// Writes each token with its state, and its confidence if there is one, between tabs.
class TokenWriter final : public SequenceWriter {
 public:
  // Before a state is written, `tokens` has been given its token and an LF. After those of each
  // sequence it is given another LF.
  TokenWriter(ByteSink sink, const Alphabet& states, ByteQueue& tokens);

  void Begin(const SequenceName& /*name*/) override {}
  void Append(std::span<const uint32_t> values) override { AppendWithConfidences(values, {}); }
  void AppendWithConfidences(std::span<const uint32_t> values,
                             std::span<const float> confidences) override;
  void End() override;
  void Finish() override {}

 private:
  void AppendToken();

  ByteSink sink_;
  std::vector<std::string> tags_;  // The states, as TSV spells them.
  ByteQueue& tokens_;
  std::string_view popped_;
  std::string text_;
};

}  // namespace latent::formats
