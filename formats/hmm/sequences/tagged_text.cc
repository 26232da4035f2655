#include "formats/hmm/sequences/tagged_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"

namespace latent::formats {
namespace {

using Line = TaggedTextParser::Line;

[[noreturn]] void Fail(const std::string& cause) { throw FormatError(cause, 1); }

bool HasTab(std::string_view line) { return Trimmed(line).find('\t') != std::string_view::npos; }

bool IsOneField(std::string_view cell) { return !cell.empty() && cell.find(' ') == cell.npos; }

// The first word of a sentence has the number 1, or a range such as 1-2.
bool OpensConllUSentence(std::string_view line) {
  return (line.starts_with("1\t") || line.starts_with("1-")) && std::ranges::count(line, '\t') == 9;
}

// "7,500 NUM" has its comma in the word, "dogs N,pl" in the tag, and "Anna, PROPN" between them.
char SeparatorOf(std::string_view line) {
  if (HasTab(line)) return '\t';
  for (const char separator : {';', ','}) {
    std::string_view rest = line;
    const std::string_view word = Stripped(TakeCell(rest, separator));
    const std::string_view tag = Stripped(TakeCell(rest, separator));
    if ((IsQuoted(word) || IsOneField(word)) && IsOneField(tag)) return separator;
  }
  return ' ';
}

bool IsHeader(const Line& line) {
  return IsHeadingOfWords(line.word) &&
         IsHeading(line.tag, {"tag", "label", "state", "pos", "upos", "xpos", "postag", "pos_tag"});
}

void Check(const Line& line) {
  if (line.word.empty()) Fail("the word is missing before its tag");
  if (line.tag.empty()) {
    Fail(fmt::format("{} has no tag; a line holds a word, a tab and a tag", Quote(line.word)));
  }
  if (std::ranges::any_of(line.tag, IsWhitespace) || HasWideSpace(line.tag)) {
    Fail(fmt::format("the tag {} holds white space", Quote(line.tag)));
  }
  for (const std::string_view field : {line.word, line.tag}) {
    if (field.size() > kMaxNameBytes) {
      Fail(fmt::format("{} is longer than {} bytes", Quote(field), kMaxNameBytes));
    }
    RequireUtf8Text(field);
  }
}

}  // namespace

bool OpensLikeConllU(std::string_view head) {
  std::string_view line = TakeLine(head);
  for (; line.starts_with("# "); line = TakeLine(head)) {
    if (line.starts_with("# sent_id")) return true;
  }
  return OpensConllUSentence(line);
}

Line TaggedTextParser::Parse(std::string_view line) {
  const bool is_empty =
      separator_ == 0 || is_csv() ? IsEmptyRow(line, separator_) : Stripped(line).empty();
  if (is_empty || line.starts_with("-DOCSTART-")) {
    return {Line::Kind::kEmpty};
  }
  if (IsComment(line)) return {Line::Kind::kRemark};
  const bool is_first = separator_ == 0;
  if (is_first) {
    separator_ = SeparatorOf(line);
    is_conll_u_ = OpensConllUSentence(line);
  }

  Line fields = separator_ == '\t' ? SplitAtTabs(line) : SplitAndCount(line);
  if (fields.kind != Line::Kind::kWord) return fields;
  Unquote(fields);
  Check(fields);
  if (is_first && IsHeader(fields)) {
    if (!is_csv()) *this = {};  // A typed header may have spaces where the rows have tabs.
    return {Line::Kind::kRemark};
  }
  return fields;
}

// Between spaces, "# SYM" is a word.
bool TaggedTextParser::IsComment(std::string_view line) const {
  if (is_conll_u_) return line.starts_with('#');
  return line.starts_with("# ") && separator_ != ' ' && !HasTab(line);
}

Line TaggedTextParser::SplitAtTabs(std::string_view line) {
  const size_t columns = 1 + std::ranges::count(Trimmed(line), '\t');
  if (is_conll_u_) {
    // Ranges such as 3-4 repeat their words, and nodes such as 3.1 are not in the sentence.
    if (TakeCell(line, '\t').find_first_of("-.") != line.npos) return {Line::Kind::kRemark};
  }
  const std::string_view word = TakeCell(line, '\t');
  if (is_conll_u_) TakeCell(line, '\t');  // The lemma.

  // Several tabs may align the tags, but in a table whose first row is full they are an empty cell.
  const bool has_gap = line.starts_with('\t');
  if (columns_ == 0) columns_ = has_gap ? 1 : columns;
  if (has_gap && columns == columns_) return {.word = word};
  line = Trimmed(line);
  return {.word = word, .tag = TakeCell(line, '\t')};
}

// A word that holds the separator would shift the columns.
Line TaggedTextParser::SplitAndCount(std::string_view line) {
  if (HasTab(line)) {
    Fail("has a tab, but the first line has none; remove any title above the words");
  }
  Line fields;
  size_t columns = 0;
  for (line = Trimmed(line); !line.empty(); ++columns) {
    const std::string_view field = separator_ == ' ' ? TakeField(line) : TakeCell(line, separator_);
    if (columns < 2) (columns == 0 ? fields.word : fields.tag) = field;
  }
  if (columns_ == 0) columns_ = columns;
  if (columns > 1 && columns != columns_) {
    Fail(fmt::format("{} columns, but the first line has {}; put a tab between word and tag",
                     columns, columns_));
  }
  return fields;
}

// Between tabs and spaces, quotes are part of a word unless its tag has them too.
void TaggedTextParser::Unquote(Line& fields) {
  fields.word = StrippedToken(fields.word);
  fields.tag = Stripped(fields.tag);
  const bool has_quotes = is_csv() || IsQuoted(fields.tag) || fields.word == R"("""")";
  if (has_quotes && IsQuoted(fields.word)) fields.word = unquoted_word_ = Unquoted(fields.word);
  if (IsQuoted(fields.tag)) fields.tag = unquoted_tag_ = Unquoted(fields.tag);
}

}  // namespace latent::formats
