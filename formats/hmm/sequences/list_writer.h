// Writes each sequence as a list of names: a line of text, a JSON object, or a name a line.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/byte_queue.h"
#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/sequence.h"

namespace latent::formats {

// With six decimals, which is about what a float holds.
void AppendConfidence(std::string& text, float confidence);

// In text, tabs separate the name, the values, the confidences and the scores, as far as there are
// any. No value is held back between calls.
class ListWriter final : public SequenceWriter {
 public:
  // kTokens has an empty line after each sequence.
  enum class Style { kText, kNamedText, kJson, kTokens };

  // `alphabet` may grow meanwhile. Confidences follow all the values, so they need a queue to wait
  // in.
  ListWriter(ByteSink sink, const Alphabet& alphabet, Style style = Style::kText,
             ByteQueue* confidences = nullptr)
      : sink_(std::move(sink)), alphabet_(alphabet), style_(style), queue_(confidences) {}

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values, std::span<const float> confidences) override;
  void End(const std::optional<SequenceScores>& scores) override;
  std::unique_ptr<SequenceWriter> MakeHelper(const ByteSink& sink) const override;
  void Adopt(std::string_view bytes) override { sink_(bytes); }

 private:
  bool is_json() const { return style_ == Style::kJson; }
  void LearnNewNames();

  ByteSink sink_;
  const Alphabet& alphabet_;
  Style style_;
  ByteQueue* queue_;
  std::vector<std::string> spellings_;  // Of each name, after its separator.
  // A short spelling and, in the top byte, its size, to be copied in one move; otherwise 0.
  std::vector<uint64_t> cells_;
  size_t max_spelling_ = 1;
  std::vector<char> buffer_;
  bool is_empty_ = true;  // Whether the sequence has had no value yet.
  std::string tail_;      // What follows the values, as far as it is not in the queue.
};

}  // namespace latent::formats
