// Cuts text into tokens as fastText does: raw bytes between seven separators.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "formats/string_table.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// The token that ends every example.
inline constexpr std::string_view kEndOfLine = "</s>";
inline constexpr std::string_view kDefaultLabelPrefix = "__label__";

constexpr bool IsSeparator(char c) { return c == ' ' || c == '\0' || (c >= '\t' && c <= '\r'); }

// A character is any byte with the continuation bytes after it, valid UTF-8 or not.
constexpr bool ContinuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

// A token holds no NUL. Its hash is ours, and not the one that picks fastText's buckets.
using Token = formats::HashedString;
using TokenTable = formats::BasicStringTable<simd::AlignedArray>;

// Line feeds are separators like any other here; callers cut lines first and add kEndOfLine.
class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : rest_(text) {}

  bool Next(Token& token) {
    while (!rest_.empty() && IsSeparator(rest_.front())) rest_.remove_prefix(1);
    if (rest_.empty()) return false;
    const size_t length = TokenLength();
    uint64_t head = Token::Load(rest_);
    if (length < sizeof head) head &= (uint64_t{1} << (8 * length)) - 1;
    token = Token({rest_.data(), length}, head);
    rest_.remove_prefix(length + (length < rest_.size() ? 1 : 0));
    return true;
  }

 private:
  // Looks at eight bytes at a time for one up to 0x20. Load's padding ends the last token.
  size_t TokenLength() const {
    constexpr uint64_t kEachByte = 0x0101010101010101;
    for (size_t length = 0;;) {
      const uint64_t word = Token::Load({rest_.data() + length, rest_.size() - length});
      const uint64_t low_bytes = (word - 0x21 * kEachByte) & ~word & 0x80 * kEachByte;
      if (low_bytes == 0) {
        length += sizeof word;
        continue;
      }
      length += std::countr_zero(low_bytes) / 8;
      if (length == rest_.size() || IsSeparator(rest_[length])) return length;
      ++length;
    }
  }

  std::string_view rest_;
};

// Calls visit(token) for the words of one text, in which a literal kEndOfLine is passed over.
template <class Visit>
void ForEachWord(std::string_view text, const Visit& visit) {
  Tokenizer tokenizer(text);
  for (Token token; tokenizer.Next(token);) {
    if (token.text != kEndOfLine) visit(token);
  }
}

}  // namespace latent::fasttext
