// Reads sequences as text: symbols separated by spaces, tabs, commas or semicolons.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "formats/hmm/alphabet.h"

namespace latent::formats {

// What separates symbols besides white space.
struct Separators {
  bool commas = true;
  bool semicolons = true;
  bool wide_spaces = true;

  // Those that none of the names holds.
  static Separators Between(const Alphabet& alphabet);
};

// Takes from the front of text that arrives in parts, so a line can be of any length. What it
// leaves must come again at the front of the next part.
class SymbolScanner {
 public:
  enum class Token {
    kSymbol,
    kLineEnd,
    kEmptyField,  // A symbol is missing before a comma or semicolon, and more follow.
    kNeedMore,    // What is left may be the start of a longer symbol.
  };

  struct Options {
    Separators separators;
    bool reports_line_ends = true;
  };

  explicit SymbolScanner(Options options);

  // Sets `symbol` if it returns kSymbol.
  Token Next(std::string_view& text, std::string_view& symbol);

  // A shortcut for Next and Alphabet::Find, many times faster. It stops before anything unusual,
  // such as a long or unknown symbol, and returns the number of values.
  size_t TakeKnown(std::string_view& text, const Alphabet& alphabet, std::span<uint32_t> values);

 private:
  enum class Role : uint8_t { kSymbol, kBlank, kComma, kLineBreak, kLineEnd };

  Role RoleOf(char c) const { return roles_[static_cast<uint8_t>(c)]; }
  size_t SpaceAt(std::string_view text) const;
  size_t TakeKnownBytes(std::string_view& text, const Alphabet& alphabet,
                        std::span<uint32_t> values);
  size_t TakeKnownWords(std::string_view& text, const Alphabet& alphabet,
                        std::span<uint32_t> values);

  std::array<Role, 256> roles_{};
  bool wide_spaces_separate_;
  uint64_t commas_ = 1;  // Since the last symbol. The start of a line counts as one.
};

}  // namespace latent::formats
