// Splits lines of any length at one separator: into words between blanks, or into cells.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "formats/hmm/alphabet.h"

namespace latent::formats {

// The characters that can separate symbols without being named. A space stands for any blank.
inline constexpr std::string_view kUsualSeparators = " \t,;";

// Which of kUsualSeparators the first kilobyte of `line` holds outside quoted cells, or else the
// first one. Spaces that only pad another separator do not count, unless they stand on both sides
// of one of the `possible_symbols`.
std::string FindSeparators(std::string_view line, std::string_view possible_symbols);

// The scanner takes from the front of text that arrives in parts. What it leaves must come again at
// the front of the next part.
class SymbolScanner {
 public:
  enum class Token { kCell, kLineEnd, kNeedMore };

  struct Options {
    // A space stands for any run of blanks. With LF, each line is one cell.
    char separator = '\n';
    bool tabs_are_blanks = true;
    bool wide_spaces_are_blanks = true;
    bool passes_line_ends = false;  // In TakeKnown.
  };

  explicit SymbolScanner(Options options);

  // With kCell, sets `cell`, which keeps its quotes but not the blanks around it. It can be empty.
  Token Next(std::string_view& text, std::string_view& cell);

  // A shortcut for Next and Alphabet::Find, many times faster. It stops before anything unusual,
  // such as a long or unknown symbol, and returns the number of values.
  size_t TakeKnown(std::string_view& text, const Alphabet& alphabet, std::span<uint32_t> values);

 private:
  // The roles after kPadding end a symbol.
  enum class Role : uint8_t { kSymbol, kPadding, kSeparator, kLineBreak, kLineEnd };

  Role RoleOf(char c) const { return roles_[static_cast<uint8_t>(c)]; }
  bool IsBlank(Role role) const {
    return role == Role::kPadding || (role == Role::kSeparator && separator_ == ' ');
  }
  size_t SpaceAt(std::string_view text) const;
  size_t TakeKnownBytes(std::string_view& text, const Alphabet& alphabet,
                        std::span<uint32_t> values);
  size_t TakeKnownWords(std::string_view& text, const Alphabet& alphabet,
                        std::span<uint32_t> values);

  std::array<Role, 256> roles_{};
  char separator_;
  bool wide_spaces_separate_;
  bool is_cell_due_ = false;  // A separator has been passed, so even a line end gives a cell.
};

}  // namespace latent::formats
