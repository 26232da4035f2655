#include "formats/tagged_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "formats/alphabet.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

using Line = TaggedTextParser::Line;

[[noreturn]] void Fail(const std::string& cause) { throw FormatError(cause, 1); }

std::string_view TakeField(std::string_view& line, std::string_view separators) {
  const std::string_view field = line.substr(0, line.find_first_of(separators));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  return Trimmed(field);
}

bool IsHeading(std::string_view field, const std::vector<std::string>& headings) {
  if (field.starts_with('#')) field = Trimmed(field.substr(1));
  const bool is_plural = field.ends_with('s') || field.ends_with('S');
  return NearestSpelling(field, headings, 0) ||
         (is_plural && NearestSpelling(field.substr(0, field.size() - 1), headings, 0));
}

bool IsHeader(const Line& line) {
  return IsHeading(line.word, {"word", "token", "form", "text"}) &&
         IsHeading(line.tag, {"tag", "label", "state", "pos", "upos", "xpos", "postag", "pos_tag"});
}

bool IsQuoted(std::string_view field) {
  return field.size() > 2 && field.starts_with('"') && field.ends_with('"');
}

void Check(const Line& line) {
  if (line.word.empty()) Fail("the word is missing before a tab");
  if (line.tag.empty()) {
    Fail(fmt::format("{} has no tag; a line holds a word, a tab and a tag", Quote(line.word)));
  }
  if (std::ranges::any_of(line.tag, IsWhitespace)) {
    Fail(fmt::format("the tag {} holds white space", Quote(line.tag)));
  }
  if (IsQuoted(line.word) && IsQuoted(line.tag)) Fail("the fields are quoted; save them plain");
  for (const std::string_view field : {line.word, line.tag}) {
    if (field.size() > kLongestName) {
      Fail(fmt::format("{} is longer than {} bytes", Quote(field), kLongestName));
    }
    if (field.find('\0') != std::string_view::npos) Fail("a NUL byte: this is not UTF-8 text");
    if (!IsUtf8(field)) Fail(fmt::format("{} is not UTF-8; convert it with iconv", Quote(field)));
  }
}

}  // namespace

Line TaggedTextParser::Parse(std::string_view line) {
  if (Trimmed(line).empty()) return {Line::Kind::kEmpty};
  const bool is_first = std::exchange(is_first_, false);
  const bool has_tab = Trimmed(line).find('\t') != std::string_view::npos;
  if (is_first) has_tabs_ = has_tab;
  if (has_tab && !has_tabs_) {
    Fail("has a tab, but the first line has none; remove any title or comments above the words");
  }

  Line fields;
  if (has_tabs_) {
    fields.word = TakeField(line, "\t");
    line = Trimmed(line);  // Several tabs may align the tags.
    fields.tag = TakeField(line, "\t");
  } else {
    fields = SplitAtSpaces(Trimmed(line));
  }
  Check(fields);
  if (is_first && IsHeader(fields)) {
    *this = {};
    return {Line::Kind::kHeader};
  }
  return fields;
}

Line TaggedTextParser::SplitAtSpaces(std::string_view line) {
  Line fields;
  size_t columns = 0;
  for (; !line.empty(); line = Trimmed(line), ++columns) {
    const std::string_view field = TakeField(line, " ");
    if (columns < 2) (columns == 0 ? fields.word : fields.tag) = field;
  }
  if (columns_ == 0) columns_ = columns;
  if (columns > 1 && columns != columns_) {
    Fail(fmt::format("{} columns, but the first line has {}; put a tab between word and tag",
                     columns, columns_));
  }
  return fields;
}

}  // namespace latent::formats
