// Cuts text into tokens as fastText does: raw bytes between seven separators.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace latent::fasttext {

// The token that ends every example.
inline constexpr std::string_view kEndOfLine = "</s>";
inline constexpr std::string_view kDefaultLabelPrefix = "__label__";

constexpr bool IsSeparator(char c) { return c == ' ' || c == '\0' || (c >= '\t' && c <= '\r'); }

// A character is any byte with the continuation bytes after it, valid UTF-8 or not.
constexpr bool ContinuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

// A token's text, with what a TokenTable needs to find it quickly. The text holds no NUL.
struct Token {
  std::string_view text;
  uint64_t head = 0;  // The first eight bytes, padded with zeros.
  uint32_t hash = 0;  // Ours; not the one that picks fastText's buckets.

  Token() = default;
  explicit Token(std::string_view token_text) : Token(token_text, Load(token_text)) {}
  Token(std::string_view token_text, uint64_t token_head) : text(token_text), head(token_head) {
    uint64_t state = Mix(head);
    if (text.size() > sizeof head) {
      const char* last = text.end() - sizeof head;
      for (const char* next = text.begin() + sizeof head; next < last; next += sizeof head) {
        state = Mix(state ^ Load({next, sizeof head}));
      }
      state = Mix(state + Load({last, sizeof head}) + text.size());
    }
    hash = static_cast<uint32_t>(state);
  }

  // A literal kEndOfLine is passed over within a text that is classified.
  bool is_end_of_line() const { return head == Load(kEndOfLine); }

  // Up to eight bytes from the front of `bytes`, padded with zeros.
  static uint64_t Load(std::string_view bytes) {
    uint64_t word = 0;
    if (bytes.size() >= sizeof word) {
      std::memcpy(&word, bytes.data(), sizeof word);
    } else {
      bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
    }
    return word;
  }

 private:
  static uint64_t Mix(uint64_t value) {
    const __uint128_t product = __uint128_t{value} * 0x9E3779B97F4A7C15;
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }
};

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

}  // namespace latent::fasttext
