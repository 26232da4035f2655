// Sequences as text: symbols separated by spaces, tabs or commas.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/alphabet.h"
#include "formats/bytes.h"
#include "formats/sequence.h"

namespace latent::formats {

inline constexpr std::string_view kWhitespace = " \t\n\r\v\f";

// Splits text that arrives in parts. It holds only a view, so a line can be of any length.
class SymbolScanner {
 public:
  enum class Token {
    kSymbol,
    kLineEnd,
    kEmptyField,  // A symbol is missing before a comma, and more follow.
    kNeedMore,    // Whatever rest() holds may be the start of a longer symbol.
  };

  // `text` must begin with what rest() held.
  void Resume(std::string_view text) { rest_ = text; }
  std::string_view rest() const { return rest_; }

  // Sets `symbol` if it returns kSymbol.
  Token Next(std::string_view& symbol) {
    for (; !rest_.empty() && IsSeparator(rest_.front()); rest_.remove_prefix(1)) {
      if (rest_.front() == ',') ++commas_;
      if (rest_.front() != '\n') continue;
      rest_.remove_prefix(1);
      commas_ = 1;
      return Token::kLineEnd;
    }
    size_t size = 1;
    while (size < rest_.size() && !IsSeparator(rest_[size])) ++size;
    if (size >= rest_.size()) return Token::kNeedMore;
    if (commas_ > 1) return Token::kEmptyField;
    symbol = {rest_.data(), size};
    // Taking the usual single space with its symbol saves a turn of the loop above.
    rest_.remove_prefix(rest_[size] == ' ' ? size + 1 : size);
    commas_ = 0;
    return Token::kSymbol;
  }

 private:
  static bool IsSeparator(char c) {
    static constexpr auto kSeparators = [] {
      std::array<bool, 256> separators{};
      for (const char space : kWhitespace) separators[space] = true;
      separators[','] = true;
      return separators;
    }();
    return kSeparators[static_cast<uint8_t>(c)];
  }

  std::string_view rest_;
  uint64_t commas_ = 1;  // Since the last symbol. The start of a line counts as one.
};

// Writes a line for each sequence, and holds nothing back between calls.
class SymbolTextWriter final : public SequenceWriter {
 public:
  // `alphabet` may grow meanwhile. With `names`, a line opens with its sequence's name and a tab.
  SymbolTextWriter(ByteSink sink, const Alphabet& alphabet, bool names = false);

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values) override;
  void End() override { sink_("\n"); }
  void Finish() override {}

 private:
  ByteSink sink_;
  const Alphabet& alphabet_;
  bool names_;
  bool line_has_values_ = false;
  std::vector<char> buffer_;
};

}  // namespace latent::formats
