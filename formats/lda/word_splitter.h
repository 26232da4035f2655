// Cuts UTF-8 text into words.
//
// Unless it is split at spaces, a word is brought to Unicode's NFKC form, loses its invisible
// characters, and by default has its case folded. German keeps its "ß" and Greek its final "ς".
// Turkish has two kinds of "i", and drops the suffix after an apostrophe.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/token_rules.h"

namespace latent::formats {

// Each thread has its own splitter. A view that it returns lives until its next call.
class WordSplitter {
 public:
  // Longer runs of letters are encoded data, and are dropped.
  static constexpr size_t kMaxWordLength = 100;

  explicit WordSplitter(const TokenRules& rules, bool underscore_is_letter = false);

  // Removes the next word from `text` and returns it, or returns nothing at the end. Short words
  // and numbers are returned too. A byte that is not UTF-8 ends a word.
  std::string_view TakeWord(std::string_view& text);

  // The bytes of the word that opens `text`, or 0.
  size_t WordSize(std::string_view text) const;

  // The whole of `word` in normal form, which is empty if it is not UTF-8.
  std::string_view Normalize(std::string_view word);

 private:
  size_t EndOfRun(std::string_view text, size_t start) const;
  std::string_view NormalizeUnicode(std::string_view word);

  TokenRules rules_;
  bool is_turkish_;
  std::array<bool, 256> is_ascii_letter_{};  // Or whatever else the rules count as one.
  std::string word_;
  std::vector<int32_t> code_points_;
};

// The bytes of the character that opens `text`: 1 if it is not UTF-8.
size_t CharacterSize(std::string_view text);

// Changes one character at a time, so that unlike folding it leaves "ß" and "ς" as they are.
void AssignLowerCase(std::string& lower, std::string_view word);

bool HasLetter(std::string_view word);

// Without a min_length, only a lone character of an alphabet is too short, and under kSpaces none.
// In Japanese so are two hiragana, which are nearly always a piece of an inflection.
bool IsTooShort(std::string_view word, const TokenRules& rules);

// Removes the first run of a script that puts no spaces between its words, and all before it.
// Returns that run, which is empty if there is none.
std::string_view TakeUnspacedRun(std::string_view& text);

// Whether most of the text is whole clauses of a script that puts no spaces between its words.
bool IsUnsegmented(std::string_view text);

}  // namespace latent::formats
