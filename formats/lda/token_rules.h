// How text is cut into words. A corpus and a model record the rules, so that new text is cut alike.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace latent::formats {

enum class Splitting {
  kLetters,  // Runs of letters, and with keep_digits of digits too: the rule of version 1 files.
  kWords,    // Runs of letters and digits, joined by underscores and apostrophes.
  kSpaces,   // Whatever stands between spaces, as it is spelt.
};

// The languages that have stop words and rules of their own, by their ISO 639-1 codes.
inline constexpr auto kLanguages = std::to_array<std::string_view>(
    {"ar", "cs", "da", "de", "el", "en", "es", "fi", "fr", "hu", "id", "it",
     "ja", "nl", "no", "pl", "pt", "ro", "ru", "sv", "th", "tr", "zh"});

// The entry of kLanguages for a code such as "de", "DE" or "de-AT". Throws an OptionError.
std::string_view LanguageOf(std::string_view code);

struct TokenRules {
  Splitting splitting = Splitting::kWords;
  bool keep_case = false;
  bool keep_digits = false;   // Numbers are words too.
  uint32_t min_length = 0;    // In characters. With 0, IsTooShort chooses.
  std::string_view language;  // An entry of kLanguages, or empty.
  bool stem = false;          // The forms of a stem count as one word.
  bool tfidf = false;         // The corpus had weights in place of counts.

  bool operator==(const TokenRules&) const = default;
};

// The rules for text that another program has cut into words.
inline constexpr TokenRules kTokenized{Splitting::kSpaces, true, true};

// "keep-case=0 keep-digits=0 min-length=2 split=words language=de stem tf-idf", and back.
std::string FormatTokenRules(const TokenRules& rules);
TokenRules ParseTokenRules(std::string_view text);

}  // namespace latent::formats
