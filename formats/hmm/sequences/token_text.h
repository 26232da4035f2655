// Writes tagged text: a token and its state on each line, and an empty line after each sentence.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/sequence.h"
#include "formats/queue_reader.h"

namespace latent::formats {

// The states as TSV shows them: with a backslash before one that opens with a quote or like a
// formula.
std::vector<std::string> SpellTags(const Alphabet& states);

// Writes each token with its state, and its confidence if there is one, between tabs.
class TokenWriter final : public SequenceWriter {
 public:
  // Before a state is written, `tokens` has been given its token and an LF. After those of each
  // sequence it is given another LF.
  TokenWriter(ByteSink sink, const Alphabet& states, ByteQueue& tokens)
      : sink_(std::move(sink)), tags_(SpellTags(states)), tokens_(tokens) {}

  void Append(std::span<const uint32_t> values, std::span<const float> confidences) override;
  void End(const std::optional<SequenceScores>& scores) override;

 private:
  ByteSink sink_;
  std::vector<std::string> tags_;
  QueueReader tokens_;
  std::string text_;
};

}  // namespace latent::formats
