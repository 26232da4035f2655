#include "formats/hmm/sequences/tagged_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/hmm/sequences/conllu.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/tsv.h"

namespace latent::formats {
namespace {

using Line = TaggedTextParser::Line;
using Cells = std::span<const std::string_view>;

constexpr std::string_view kSeparators = "\t ,;";
constexpr size_t kNone = std::string_view::npos;

[[noreturn]] void Fail(const std::string& cause) { throw FormatError(cause, 1); }

bool IsCsv(char separator) { return separator != '\t' && separator != ' '; }
bool HasTab(std::string_view line) { return Trimmed(line).find('\t') != kNone; }
bool HasQuotes(std::string_view cell) {
  return cell.size() > 2 && cell.starts_with('"') && cell.ends_with('"');
}

// The first cell that is one of the `names`, in any case, singular or plural.
size_t FindColumn(Cells cells, std::string_view names) {
  for (size_t i = 0; i < cells.size(); ++i) {
    std::string name = LowerCase(cells[i]);
    if (!name.ends_with("pos") && name.ends_with('s')) name.pop_back();
    if (name.find(' ') == kNone && names.find(" " + name + " ") != kNone) return i;
  }
  return kNone;
}

Line Checked(const Line& line) {
  if (line.word.empty()) Fail("the word is missing before its tag");
  if (line.tag.empty()) {
    Fail(fmt::format("{} has no tag; a line holds a word, a tab and a tag", Quote(line.word)));
  }
  if (std::ranges::any_of(line.tag, IsWhitespace) || HasWideSpace(line.tag)) {
    Fail(fmt::format("the tag {} holds white space", Quote(line.tag)));
  }
  for (const std::string_view cell : {line.word, line.tag}) {
    if (cell.size() > kMaxNameBytes) {
      Fail(fmt::format("{} is longer than {} bytes", Quote(cell), kMaxNameBytes));
    }
  }
  return line;
}

}  // namespace

TaggedTextParser::TaggedTextParser(std::string_view head, const TaggedTextOptions& options)
    : is_conll_u_(!options.plain && OpensAsConllU(head).value_or(false)),
      is_header_settled_(is_conll_u_ || options.header) {
  if (is_conll_u_) return;
  if (!options.plain && (head.starts_with("{\"") || head.starts_with("[{\""))) {
    throw FormatError("this is JSON", 1, "give words and tags, or --plain");
  }
  const std::optional<char> of_header =
      options.header.value_or(true) ? FindHeader(head, options) : std::nullopt;
  if (options.header.value_or(false) && !of_header) {
    for (std::string_view rest = head; !rest.empty() && header_.empty(); ++lines_to_skip_) {
      if (const auto line = Stripped(TakeLine(rest)); !line.starts_with("# ")) header_ = line;
    }
  }
  if (options.separator) {
    separator_ = *options.separator;
  } else {
    ChooseSeparator(head, of_header);
  }
}

// Looks for a row that names the columns, and returns its separator.
std::optional<char> TaggedTextParser::FindHeader(std::string_view head,
                                                 const TaggedTextOptions& options) {
  std::string_view rest = head;
  for (size_t number = 1; number <= kMaxTitleLines + 1 && !rest.empty(); ++number) {
    const std::string_view above = head.substr(0, head.size() - rest.size());
    const std::string_view line = TakeLine(rest);
    for (const char separator : options.separator.value_or('\t') + std::string(",; ")) {
      Cells cells;
      try {
        cells = Split(line, separator);
      } catch (const FormatError&) {
        continue;
      }
      const size_t word = FindColumn(cells, " word token term form text vocab vocabulary symbol ");
      const size_t tag = FindColumn(cells, " tag label state pos upos xpos postag pos_tag ");
      if (word == kNone || tag == kNone || line.starts_with('#')) continue;
      if (separator == ' ' && word + tag > 1) continue;  // A title may mention words and tags.
      if (word != 0 && tag != 0) {
        if (number > 1) continue;
        Fail("the first column must be the word or its tag; remove those before them");
      }
      if (const Trial rows = Try(separator, above);
          rows.holds && rows.words > 0 && !options.header) {
        throw FormatError("this may be a header below a title", number,
                          "give --header or --no-header");
      }
      is_header_settled_ = true;
      lines_to_skip_ = number;
      header_ = Stripped(line);
      word_column_ = word;
      tag_column_ = tag;
      return separator;
    }
  }
  return std::nullopt;
}

// If no separator holds, the one that gets furthest will give the best error.
void TaggedTextParser::ChooseSeparator(std::string_view head, std::optional<char> of_header) {
  Trial best{.holds = false};
  for (const char separator : kSeparators) {
    const Trial trial = Try(separator, head);
    const bool holds = trial.holds && trial.words > 0;
    if (holds && best.holds && !of_header) {
      throw FormatError(fmt::format("either {} or {} may end the words", Quote({&separator_, 1}),
                                    Quote({&separator, 1})),
                        0, "name one with --separator");
    }
    if (holds ? !best.holds || separator == of_header : !best.holds && trial.lines > best.lines) {
      best = {.lines = trial.lines, .holds = holds};
      separator_ = separator;
    }
  }
}

TaggedTextParser::Trial TaggedTextParser::Try(char separator, std::string_view lines) const {
  TaggedTextParser parser = *this;
  parser.separator_ = separator;
  Trial trial;
  size_t with_commas = 0;
  try {
    for (; !lines.empty(); ++trial.lines) {
      const Line line = parser.Parse(TakeLine(lines));
      trial.words += line.kind == Line::Kind::kWord ? 1 : 0;
      with_commas += line.word.ends_with(',') || line.word.ends_with(';') ? 1 : 0;
    }
    if (trial.lines < kHeadLines) parser.Finish();
  } catch (const FormatError&) {
    trial.holds = false;
  }
  // Lines such as "Anna, PROPN" are CSV.
  return separator == ' ' && trial.words > 0 && with_commas == trial.words ? Trial{.holds = false}
                                                                           : trial;
}

Line TaggedTextParser::Parse(std::string_view line) {
  constexpr size_t kMaxRowBytes = 64 << 10;
  if (is_conll_u_) {
    const ConllULine row = ParseConllULine(line);
    if (row.kind == ConllULine::Kind::kOther) return {Line::Kind::kOther};
    if (row.kind == ConllULine::Kind::kSentenceEnd) return {Line::Kind::kSentenceEnd};
    return Checked({.word = row.form, .tag = row.upos});
  }
  if (lines_to_skip_ > 0) {
    --lines_to_skip_;
    return {Line::Kind::kOther};
  }
  if (open_row_.empty()) {
    // Between spaces, "# SYM" is a word.
    if (line.starts_with("# ") && separator_ != ' ' && !HasTab(line)) return {Line::Kind::kOther};
    const std::string_view text = Stripped(line);
    if (text.empty() || text == header_ || (IsCsv(separator_) && IsBlankRow(text, separator_)) ||
        text.starts_with("-DOCSTART-") || text == "sep=;" || text == "sep=,") {
      return {Line::Kind::kSentenceEnd};
    }
  }
  if (IsCsv(separator_) && (!open_row_.empty() || line.find('"') != kNone)) {
    (open_row_ += line) += '\n';
    if (open_row_.size() > kMaxRowBytes) Finish();
    if (RowLength(open_row_, separator_, false) == kNone) return {Line::Kind::kOther};
    line = row_ = std::exchange(open_row_, {});
  } else if (separator_ != '\t' && HasTab(line)) {
    Fail("has a tab, but the first line has none; remove any title above the words");
  }
  return Checked(Pick(Split(line, separator_)));
}

void TaggedTextParser::Finish() const {
  if (!open_row_.empty()) throw FormatError("a quote is not closed in " + Quote(open_row_));
}

// Scripts write a word such as "Yes" between tabs or spaces as it is. So there its quotes are
// removed only if its tag has them too, or a spreadsheet would have added them.
Cells TaggedTextParser::Split(std::string_view row, char separator) {
  if (IsCsv(separator)) return splitter_.Split(row, separator);
  cells_.clear();
  if (separator == ' ') {
    for (std::string_view cell; !(cell = TakeField(row)).empty();) {
      cells_.push_back(StrippedToken(cell));
    }
    if (cells_.size() < 2 || !HasQuotes(cells_[0]) || !HasQuotes(cells_[1])) return cells_;
    for (std::string_view& cell : cells_) {
      if (HasQuotes(cell)) cell = cell.substr(1, cell.size() - 2);
    }
    return cells_;
  }
  for (size_t at = 0, end = 0; end != kNone; at = end + 1) {
    end = row.find('\t', at);
    cells_.push_back(StrippedToken(row.substr(at, end - at)));
  }
  if (row.find('"') == kNone || cells_.size() < 2 || cells_[0] == "\"") return cells_;
  const Cells cells = splitter_.Split(row, separator);
  const bool is_table = HasQuotes(cells_[1]) || cells[0].find_first_of(",;\t\"") != kNone;
  return is_table && cells.size() > 1 ? cells : cells_;
}

Line TaggedTextParser::Pick(Cells cells) {
  const size_t columns = cells.size();
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  const auto cell = [&](size_t column) { return column < cells.size() ? cells[column] : ""; };
  if (columns_ == 0) {
    columns_ = columns;
    filled_columns_ = cells.size();
    is_aligned_ = header_.empty() && cell(1).empty();
  }
  Line line{.word = cell(word_column_), .tag = Stripped(cell(tag_column_))};
  if (line.word.find('\n') != kNone) Fail("a line break lies in the word " + Quote(line.word));
  if (separator_ != '\t') {
    // A word that holds the separator would shift the columns.
    if (cells.size() < 2 || columns == columns_ || cells.size() == filled_columns_) return line;
    Fail(fmt::format("{} columns, but the first line has {}; put a tab between word and tag",
                     columns, columns_));
  }
  // Several tabs may align the tags, but in a table whose first row is full they are an empty cell.
  if (tag_column_ == 1 && (is_aligned_ || cells.size() != filled_columns_)) {
    for (size_t column = 2; line.tag.empty() && column < cells.size(); ++column) {
      line.tag = cells[column];
    }
  }
  if (line.tag.starts_with('\\')) line.tag = tag_ = ParseTsvField(line.tag);
  return line;
}

}  // namespace latent::formats
