// The header of a Matrix Market file of weights, in every form that gensim, SciPy and R write.
// UCI bag of words is read too: it differs only in having three lines of sizes for a header.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/token_rules.h"
#include "formats/lda/waiting_words.h"

namespace latent::formats {

struct MatrixHeader {
  bool is_array = false;      // Every value is listed, column by column, without its position.
  bool is_pattern = false;    // Positions are listed without values, and each weighs 1.
  bool is_symmetric = false;  // Only the lower triangle is listed.
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint64_t entries = 0;  // How many the file must list.

  // What lda-corpus records, in comments.
  std::optional<TokenRules> token_rules;
  std::optional<uint32_t> words_checksum;
  std::vector<std::string> stop_words;  // See StopList. Empty only in a version 1 corpus.
  std::vector<std::string> phrases;     // Pairs of words, with a space between them.
  uint64_t rare_words = 0;              // How many --min-df and --max-terms dropped.
  // If the entries of those words are listed: their lines, and the sum of the matrix's own weights,
  // by which an edited matrix is noticed.
  std::string rare_entries;
  uint64_t tokens = 0;
  std::string flags;     // Those that chose the words, if any did.
  WaitingWords waiting;  // A file lists these in place of the entries, or neither.
};

// An entry that lda-corpus left out, but that an update needs, since the model may know its word.
struct RareEntry {
  uint32_t row;
  uint32_t count;
  std::string_view word;
};

void AppendRareEntry(const RareEntry& entry, std::string& lines);
// Removes the first of a header's rare entries.
RareEntry TakeRareEntry(std::string_view& lines);

bool IsBlankOrComment(std::string_view line);

// Whether the line is a Matrix Market banner.
bool IsBanner(std::string_view line);

// Whether these first lines of a file are a matrix, rather than prose. Returns nothing while more
// lines could change the answer, which happens only if all so far are blank or lone numbers.
std::optional<bool> OpensLikeAMatrix(std::string_view lines);

// Reads the banner, the comments and the size line, from text that may arrive in pieces.
class MatrixHeaderParser {
 public:
  // Removes lines from `text`, and returns true once it has removed the size line.
  bool Feed(std::string_view& text);

  // Throws if the text ended before the size line.
  const MatrixHeader& Finish() const;

  uint64_t lines() const { return lines_; }

 private:
  void FeedUciSize(std::string_view line);

  MatrixHeader header_;
  uint64_t lines_ = 0;
  std::vector<uint64_t> uci_sizes_;
  bool has_banner_ = false;
  bool has_size_ = false;
};

// What comes before the entries of a sparse matrix, and before the values of a dense one.
std::string FormatCoordinateHeader(const MatrixHeader& header);
std::string FormatArrayHeader(uint32_t rows, uint32_t columns,
                              std::optional<uint32_t> words_checksum = std::nullopt);

}  // namespace latent::formats
