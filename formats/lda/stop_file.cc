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

// Returns nothing unless every row has the header's cells, since "word" may be an entry as well.
std::optional<std::vector<std::string>> ParseColumn(std::string_view text, bool is_table) {
  for (const std::string name : {"word", "stopword", "stopwords", "stop word", "stop words",
                                 "stop_word", "stop_words", "words"}) {
    const auto header = FindHeader(text, {&name, 1});
    if (!header || (!is_table && (header->names.size() == 1 || name == "words"))) continue;
    const size_t column = *header->Find(name);
    std::vector<std::string> entries;
    bool is_even = true;
    ForEachRow(text.substr(header->end), header->separator, [&](auto cells) {
      is_even = is_even && cells.size() == header->names.size();
      if (is_even) entries.emplace_back(cells[column]);
    });
    // A title has no separator, and a list that was typed has spaces after its commas.
    const bool is_typed =
        text.find(header->separator) < header->begin || text.find(", ") < header->end;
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

std::vector<std::string> ParseList(std::string_view text) {
  constexpr size_t kLongestPhrase = 6;
  // Snowball's lists put remarks after a bar, which opens a line or stands in a column.
  const bool has_remarks =
      text.find("  |") != kNone || text.find("\t|") != kNone || Trimmed(text).starts_with("| ");
  if (const auto all = Trimmed(text);
      all.starts_with('[') && all.ends_with(']') && all.find(',') != kNone) {
    text = text.substr(0, text.rfind(']')).substr(text.find('[') + 1);  // JSON's or Python's list.
  }
  std::vector<std::string> entries;
  std::optional<FormatError> doubt;
  bool has_short_entry = false;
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
      const bool is_quoted = entry.size() > 2 && entry.find_first_of("\"'") == 0 &&
                             entry.find(entry.front(), 1) == entry.size() - 1;
      if (words > kLongestPhrase && !is_quoted) {
        has_spaced_list = true;
        for (size_t i = 0; i < words; ++i) entries.emplace_back(TakeField(entry));
      } else if (words > 0) {
        entries.emplace_back(is_quoted ? entry.substr(1, entry.size() - 2) : entry);
        has_short_entry |= words <= 2;
        if (words == 1 || is_quoted || doubt) continue;
        doubt.emplace(fmt::format("{} may be one entry or several; put double quotes around it, or "
                                  "commas between its words",
                                  Quote(entry)),
                      number);
      }
    }
  }
  if (doubt && (has_spaced_list || !has_short_entry)) throw FormatError(*doubt);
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
