// CoNLL-U, the format of Universal Dependencies: ten columns for each word, an empty line after
// each sentence, and comments that open with #.
#pragma once

#include <optional>
#include <string_view>

namespace latent::formats {

// Whether the first line that is neither empty nor a comment has CoNLL-U's ten columns, and an id
// that can open a sentence. Gives nothing if `lines`, which are whole, hold no such line.
std::optional<bool> OpensAsConllU(std::string_view lines);

struct ConllULine {
  // kOther is a comment, a range of words such as 3-4, or an empty node such as 3.1.
  enum class Kind { kWord, kSentenceEnd, kOther };

  Kind kind = Kind::kWord;
  std::string_view form;
  std::string_view upos;
};

// A line that is not CoNLL-U is a FormatError for line 1.
ConllULine ParseConllULine(std::string_view line);

}  // namespace latent::formats
