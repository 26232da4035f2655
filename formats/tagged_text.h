// Tagged text: a word and its tag on each line, and an empty line between sentences.
#pragma once

#include <cstddef>
#include <string_view>

namespace latent::formats {

// Parses the lines of one file in turn. The first with text decides whether tabs or spaces separate
// the columns. Those after the second are ignored.
class TaggedTextParser {
 public:
  struct Line {
    enum class Kind { kWord, kEmpty, kHeader };

    Kind kind = Kind::kWord;
    std::string_view word;
    std::string_view tag;
  };

  // What cannot be read without guessing is a FormatError for line 1.
  Line Parse(std::string_view line);

 private:
  Line SplitAtSpaces(std::string_view line);

  bool is_first_ = true;
  bool has_tabs_ = false;
  size_t columns_ = 0;  // Counted only between spaces, where a word with a space would shift them.
};

}  // namespace latent::formats
