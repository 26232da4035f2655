#include "formats/lda/stop_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/table.h"
#include "formats/text.h"
#include "formats/utf8_check.h"

namespace latent::formats {
namespace {

constexpr size_t kNone = std::string_view::npos;

// Returns nothing unless every row has the header's cells, since "word" may be an entry as well. If
// the file's name or the header's first cell says that it is a table, other rows are an error.
std::optional<std::vector<std::string>> ParseColumn(std::string_view text, bool is_table) {
  for (const std::string name : {"word", "stopword", "stopwords", "stop word", "stop words",
                                 "stop_word", "stop_words", "words"}) {
    const auto header = FindHeader(text, {&name, 1});
    if (!header || (!is_table && (header->names.size() == 1 || name == "words"))) continue;
    const size_t column = *header->Find(name);
    std::vector<std::string> entries;
    // A title has no separator, and a list that was typed has spaces after its commas.
    const bool is_typed =
        text.find(header->separator) < header->begin || text.find(", ") < header->end;
    bool is_even = true;
    const auto add = [&](std::span<const std::string_view> cells) {
      is_even = is_even && cells.size() == header->names.size();
      if (is_even) {
        entries.emplace_back(cells[column]);
      } else if (!is_typed && (is_table || column == 0)) {
        throw FormatError("expected a cell for each heading", 1,
                          "for a list, put one entry on each line");
      }
    };
    ForEachRow(text.substr(header->end), header->separator, add,
               1 + std::ranges::count(text.substr(0, header->end), '\n'));
    if (is_even && !entries.empty() && (!is_typed || (is_table && header->names.size() > 1)))
      return entries;
  }
  return std::nullopt;
}

size_t CountWords(std::string_view entry) {
  size_t words = 0;
  while (!TakeField(entry).empty()) ++words;
  return words;
}

// The text between an entry's quotes, which may stand at an end of a list in JSON, Python or R.
std::optional<std::string_view> Unquoted(std::string_view entry) {
  const size_t close = entry.find_last_not_of(")]} ");
  if (close == kNone || (entry[close] != '"' && entry[close] != '\'')) return std::nullopt;
  const size_t open = entry.find(entry[close]);
  const std::string_view before = Trimmed(entry.substr(0, open));
  if (open + 1 >= close || entry.find(entry[close], open + 1) != close ||
      (!before.empty() && before.find_last_of("([{") != before.size() - 1)) {
    return std::nullopt;
  }
  return entry.substr(open + 1, close - open - 1);
}

// Words between spaces are one entry, unless they are too many. Three or more, or a word and a
// number such as its count, are in doubt unless some entry of the file is a single word.
std::vector<std::string> ParseList(std::string_view text) {
  constexpr size_t kMaxPhraseWords = 6;
  // Snowball's lists put remarks after a bar, which opens a line or stands in a column.
  const bool has_remarks =
      text.find("  |") != kNone || text.find("\t|") != kNone || Trimmed(text).starts_with("| ");
  std::vector<std::string> entries;
  std::optional<FormatError> doubt;
  bool is_doubtful = false;
  bool has_single_word = false;
  bool has_spaced_list = false;
  for (uint64_t number = 1; !text.empty(); ++number) {
    std::string_view line = Stripped(TakeLine(text));
    if (line.starts_with('#') && CountWords(line) > 1) continue;
    const bool has_one_bar = std::ranges::count(line, '|') == 1;
    if (has_one_bar && has_remarks) line = line.substr(0, line.find('|'));
    if (has_one_bar && line.find(" |") != kNone) {
      throw FormatError("the bar may open a remark or a second entry; write # or a comma", number);
    }
    line = line.substr(0, std::min(line.find(" # "), line.find("\t# ")));
    while (!line.empty()) {
      const size_t end = line.size() == 1 ? 1 : std::min(line.find_first_of(",;|\t"), line.size());
      std::string_view entry = Stripped(line.substr(0, end));
      line.remove_prefix(end < line.size() ? end + 1 : end);
      const size_t words = CountWords(entry);
      if (const auto quoted = Unquoted(entry)) {
        entries.emplace_back(*quoted);
        has_single_word |= CountWords(*quoted) == 1;
      } else if (words > kMaxPhraseWords) {
        has_spaced_list = true;
        for (size_t i = 0; i < words; ++i) entries.emplace_back(TakeField(entry));
      } else if (words > 0) {
        entries.emplace_back(entry);
        has_single_word |= words == 1;
        if (words == 1) continue;
        is_doubtful |= words > 2 || entry.find_first_of("0123456789") != kNone;
        if (doubt) continue;
        doubt.emplace(fmt::format("{} may be one entry or several; put double quotes around it, or "
                                  "commas between its words",
                                  Quote(entry)),
                      number);
      }
    }
  }
  if (doubt && (has_spaced_list || (is_doubtful && !has_single_word))) throw FormatError(*doubt);
  return entries;
}

// LaTeX's \url and \usepackage are none.
bool HasJsonEscapes(std::string_view text) {
  for (size_t at = 0; (at = text.find("\\u", at)) != kNone; ++at) {
    const std::string_view code = text.substr(at + 2, 4);
    if (code.size() == 4 && code.find_first_not_of("0123456789abcdefABCDEF") == kNone) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> ParseStopFile(std::string_view text, bool is_table) {
  RequireUtf8Text(text);
  if (HasJsonEscapes(text))
    throw FormatError("has JSON's \\u escapes; list the words with jq -r '.[]'");
  auto column = ParseColumn(text, is_table);
  std::vector<std::string> entries = column ? *std::move(column) : ParseList(text);
  if (entries.empty()) throw FormatError("no stop words", 0, "for none, say --stop-words none");
  for (std::string& entry : entries) std::ranges::replace_if(entry, IsWhitespace, ' ');
  return entries;
}

}  // namespace latent::formats
