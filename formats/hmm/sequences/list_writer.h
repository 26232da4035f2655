// Spells the values and the confidences of a sequence as lists, which arrive in parts.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/byte_queue.h"
#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"

namespace latent::formats {

// With six decimals, which is about what a float holds.
void AppendConfidence(std::string& text, float confidence);

class ValueList {
 public:
  enum class Style { kSpaces, kJson };

  // `alphabet` may grow meanwhile.
  ValueList(const Alphabet& alphabet, Style style);

  void Restart() { is_empty_ = true; }
  void Write(std::span<const uint32_t> values, const ByteSink& sink);

 private:
  void LearnNewNames();

  const Alphabet& alphabet_;
  Style style_;
  std::vector<std::string> spellings_;  // Of each name, after its separator.
  // A short spelling and, in the top byte, its size, to be copied in one move; otherwise 0.
  std::vector<uint64_t> cells_;
  size_t longest_ = 1;  // Of the spellings.
  std::vector<char> buffer_;
  bool is_empty_ = true;
};

// Confidences follow the list of values, so they wait in a queue until that list is complete.
class ConfidenceList {
 public:
  ConfidenceList(ByteQueue& queue, char separator) : queue_(queue), separator_(separator) {}

  void Append(std::span<const float> confidences);
  // Writes the list and starts a new one.
  void Finish(const ByteSink& sink);

 private:
  ByteQueue& queue_;
  char separator_;
  std::string newest_;  // Not yet in the queue.
  bool is_empty_ = true;
};

}  // namespace latent::formats
