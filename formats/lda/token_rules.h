// How text is cut into words. A corpus and a model record the rules, so that new text is cut alike.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace latent::formats {

enum class Splitting {
  kLetters,  // Runs of letters, and with keep_digits of digits too: the rule of version 1 files.
  kWords,    // Runs of letters and digits, joined by underscores and apostrophes.
  kSpaces,   // Whatever stands between spaces, as it is spelt.
};

struct TokenRules {
  Splitting splitting = Splitting::kWords;
  bool keep_case = false;
  bool keep_digits = false;  // Numbers are words too.
  uint32_t min_length = 0;   // In characters. With 0, IsTooShort chooses.

  bool operator==(const TokenRules&) const = default;
};

// The rules for text that another program has cut into words.
inline constexpr TokenRules kTokenized{Splitting::kSpaces, true, true};

// "keep-case=0 keep-digits=0 min-length=2 split=words", and back.
std::string FormatTokenRules(const TokenRules& rules);
TokenRules ParseTokenRules(std::string_view text);

}  // namespace latent::formats
