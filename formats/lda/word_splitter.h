// Cuts UTF-8 text into words.
//
// A word is a run of letters, with their combining marks and perhaps digits. It is brought to
// Unicode's NFKC form, loses its invisible characters, and by default has its case folded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/token_rules.h"

namespace latent::formats {

// Each thread has its own.
class WordSplitter {
 public:
  // Longer runs are encoded data or unsegmented text, and are dropped.
  static constexpr size_t kMaxWordLength = 100;

  explicit WordSplitter(const TokenRules& rules) : rules_(rules) {}

  // Removes the next word from `text` and returns it, or returns nothing at the end. The view
  // lives until the next call. A byte that is not UTF-8 ends a word.
  std::string_view TakeWord(std::string_view& text);

 private:
  struct Run {
    std::string_view bytes;
    bool is_ascii = true;
  };

  Run TakeRun(std::string_view& text) const;
  bool IsAsciiWordByte(char c) const;
  // Both set `word_`, and return its length in characters.
  size_t NormaliseAscii(std::string_view run);
  size_t Normalise(std::string_view run);

  TokenRules rules_;
  std::string word_;
  std::vector<int32_t> code_points_;
};

}  // namespace latent::formats
