// Reads FASTA: records that open with a line ">name description", and have a symbol a character.
#pragma once

#include <optional>
#include <string_view>

namespace latent::formats {

// Whether a header comes first in `head`, the start of a file, apart from blanks and comments.
bool LooksLikeFasta(std::string_view head);

// What is often taken for FASTA, and its remedy: FASTQ, or records below a title.
std::optional<std::string_view> FindFastaMistake(std::string_view head);

// Takes from the front of text that arrives in parts, so a line can be of any length.
class FastaScanner {
 public:
  enum class Front { kResidue, kHeader, kNeedMore };

  // Skips white space, comments and the description in a header, and says what follows.
  // A '>' opens a header even within a line, as it does where cat has joined two files.
  Front Seek(std::string_view& text);

  // At a header: takes its first word, which may be empty, unless that has not all arrived.
  std::optional<std::string_view> TakeName(std::string_view& text);

 private:
  bool skips_line_ = false;
};

}  // namespace latent::formats
