// Tagged text: a word and its tag on each line, and an empty line between sentences. Also CoNLL-U.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace latent::formats {

// Whether `head`, the start of a file, has CoNLL-U's comments or its ten columns.
bool OpensLikeConllU(std::string_view head);

// Parses the lines of one file in turn. The first word decides whether tabs, semicolons, commas or
// spaces separate the columns. Those after the second are ignored.
class TaggedTextParser {
 public:
  struct Line {
    enum class Kind { kWord, kEmpty, kRemark };  // A remark is a header or a comment.

    Kind kind = Kind::kWord;
    std::string_view word;
    std::string_view tag;
  };

  // The views live until the next call. What cannot be read without guessing is a FormatError for
  // line 1.
  Line Parse(std::string_view line);

 private:
  bool is_csv() const { return separator_ == ',' || separator_ == ';'; }
  bool IsComment(std::string_view line) const;
  Line SplitAtTabs(std::string_view line);
  Line SplitAndCount(std::string_view line);
  void Unquote(Line& fields);

  char separator_ = 0;  // Until the first word.
  bool is_conll_u_ = false;
  size_t columns_ = 0;  // Of the first line.
  std::string unquoted_word_;
  std::string unquoted_tag_;
};

}  // namespace latent::formats
