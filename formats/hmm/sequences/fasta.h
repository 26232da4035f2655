// Reads FASTA: records that open with a line ">name description", and have a symbol a character.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/hmm/alphabet.h"

namespace latent::formats {

// A letter, or FASTA's sign for a gap or a stop codon.
bool IsResidue(char c);

// Whether the first of these whole lines that is no header, comment or blank is a run of residues,
// or of one-character `symbols`. Only bases may come in groups. Nothing if there is no such line.
std::optional<bool> OpensWithResidues(std::string_view lines, const Alphabet& symbols);

// The scanner takes from the front of text that arrives in parts, so a line can be of any length.
class FastaScanner {
 public:
  enum class Front { kResidue, kHeader, kNeedMore };

  uint64_t line() const { return line_; }

  // Skips white space, comments and the description in a header, and says what follows.
  // A '>' opens a header even within a line, as it does where cat has joined two files.
  Front Seek(std::string_view& text);

  // At a header: takes its first word, which may be empty, unless that has not all arrived.
  std::optional<std::string_view> TakeName(std::string_view& text);

 private:
  bool skips_line_ = false;
  uint64_t line_ = 1;
};

}  // namespace latent::formats
