// Tagged text: a word and its tag on each line, and an empty line between sentences. Also CoNLL-U.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/table.h"

namespace latent::formats {

struct TaggedTextOptions {
  std::optional<char> separator;  // A space stands for any run of them.
  std::optional<bool> header;
  bool plain = false;  // The first column is the word, even if it looks like JSON.
};

// Parses the lines of one file in turn.
class TaggedTextParser {
 public:
  // The lines that the constructor needs, if the file has so many.
  static constexpr size_t kHeadLines = 2000;

  struct Line {
    enum class Kind { kWord, kSentenceEnd, kOther };

    Kind kind = Kind::kWord;
    std::string_view word;
    std::string_view tag;
  };

  // Finds the header, and the one separator with which `head` can be read. If there are two, that
  // is a FormatError. Parsing starts from the first line again.
  TaggedTextParser(std::string_view head, const TaggedTextOptions& options);

  bool is_conll_u() const { return is_conll_u_; }
  // Whether the first word is known not to be the name of a column.
  bool is_header_settled() const { return is_header_settled_; }

  // The views live until the next call. What cannot be read is a FormatError for line 1.
  Line Parse(std::string_view line);
  void Finish() const;

 private:
  struct Trial {
    size_t lines = 0;  // Those before the first fault.
    size_t words = 0;
    bool holds = true;
  };

  std::optional<char> FindHeader(std::string_view head, const TaggedTextOptions& options);
  void ChooseSeparator(std::string_view head, std::optional<char> of_header);
  Trial Try(char separator, std::string_view lines) const;
  std::span<const std::string_view> Split(std::string_view row, char separator);
  Line Pick(std::span<const std::string_view> cells);

  char separator_ = '\t';
  bool is_conll_u_ = false;
  bool is_header_settled_ = false;
  size_t lines_to_skip_ = 0;  // The header, and any title above it.
  std::string header_;        // The header comes again in files that were joined.
  size_t word_column_ = 0;
  size_t tag_column_ = 1;
  size_t columns_ = 0;  // In the first row, with and without the empty ones at its end.
  size_t filled_columns_ = 0;
  bool is_aligned_ = false;  // Whether several tabs follow the first word.

  RowSplitter splitter_;
  std::vector<std::string_view> cells_;
  std::string open_row_;  // Lines that end inside a quoted cell.
  std::string row_;
  std::string tag_;
};

}  // namespace latent::formats
