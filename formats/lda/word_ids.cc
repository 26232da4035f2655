#include "formats/lda/word_ids.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <unordered_set>

#include "formats/bytes.h"
#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/text.h"
#include "formats/utf8_check.h"

namespace latent::formats {
namespace {

constexpr char kList = '\n';  // The separator of a file with one column.

bool IsNumber(std::string_view cell) { return ParseNumber<double>(Unquoted(cell)).has_value(); }

// Whether a number stands at either end, as an id or a count would.
bool HasColumns(std::string_view line) {
  return line.find_first_of(",;|") != std::string_view::npos ||
         ParseNumber<uint64_t>(line.substr(0, line.find(' '))) ||
         ParseNumber<uint64_t>(line.substr(line.rfind(' ') + 1));
}

// Spaces never separate, because a word may hold them, but such a table must not pass for a list.
char SeparatorOf(std::string_view text) {
  if (text.find('\t') != std::string_view::npos) return '\t';
  size_t lines = 0;
  size_t rows = 0;
  size_t with_semicolons = 0;
  while (!text.empty()) {
    const std::string_view line = Stripped(TakeLine(text));
    lines += line.empty() ? 0 : 1;
    rows += HasColumns(line) ? 1 : 0;
    with_semicolons += line.find(';') != std::string_view::npos ? 1 : 0;
  }
  if (2 * rows < lines) return kList;
  return 2 * with_semicolons > rows ? ';' : ',';
}

// The number of documents, or the names of the columns.
bool IsPreamble(std::string_view row, char separator) {
  if (IsNumber(TakeCell(row, separator))) return IsEmptyRow(row, separator);
  return IsHeadingOfWords(TakeCell(row, separator));
}

WordId ParseRow(std::string_view line, char separator, uint64_t number) {
  std::string_view rest = line;
  const auto id = ParseNumber<uint32_t>(Unquoted(TakeCell(rest, separator)));
  const std::string_view word = TakeCell(rest, separator);
  const std::string_view frequency = TakeCell(rest, separator);
  if (!id || line.find(separator) == std::string_view::npos ||
      !(Stripped(frequency).empty() || IsNumber(frequency)) || !IsEmptyRow(rest, separator)) {
    throw FormatError(
        fmt::format("expected a dictionary's 'ID<tab>WORD<tab>FREQUENCY', not {}", Quote(line)),
        number);
  }
  return {*id, separator == '\t' ? std::string(word) : Unquoted(word)};
}

// Normalising turns a spacing accent into a space and a mark.
bool OpensWithMark(std::string_view word) {
  int32_t first = 0;
  utf8proc_iterate(reinterpret_cast<const uint8_t*>(word.data()), word.size(), &first);
  return utf8proc_category(first) == UTF8PROC_CATEGORY_MN;
}

// Some tokenisers leave quotes and spaces in words. Quotes are thus dropped only if every word has
// them, and spaces only if no other word is spelt that way.
void TidyWords(std::vector<WordId>& entries, std::unordered_set<std::string>& taken) {
  const bool all_quoted =
      std::ranges::all_of(entries, [](const WordId& entry) { return IsQuoted(entry.word); });
  for (auto& [id, word] : entries) {
    const std::string plain = all_quoted ? Unquoted(word) : std::string(Stripped(word));
    if (plain == word || plain.empty() || OpensWithMark(plain)) continue;
    if (taken.insert(plain).second) word = plain;
  }
}

}  // namespace

std::vector<WordId> ParseWordIds(std::string_view text) {
  if (!IsUtf8(text)) RequireUtf8Text(text);  // A word from gensim may hold a NUL.
  std::vector<WordId> entries;
  std::unordered_set<uint32_t> ids;
  std::unordered_set<std::string> words;
  const char separator = SeparatorOf(text);
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = TakeLine(text);
    if (separator == kList ? Trimmed(line).empty() : IsEmptyRow(line, separator)) continue;
    if (separator != kList && entries.empty() && IsPreamble(line, separator)) continue;
    const auto place = static_cast<uint32_t>(entries.size());
    const auto& [id, word] =
        entries.emplace_back(separator == kList ? WordId{place, std::string(Trimmed(line))}
                                                : ParseRow(line, separator, number));
    if (!ids.insert(id).second) throw FormatError(fmt::format("id {} appears twice", id), number);
    if (!words.insert(word).second) {
      throw FormatError(fmt::format("the word {} appears twice", Quote(word)), number);
    }
  }
  if (entries.empty()) throw FormatError("the dictionary has no words");
  std::ranges::sort(entries, {}, &WordId::id);
  TidyWords(entries, words);
  return entries;
}

std::string FormatWordIds(uint64_t documents, std::span<const std::string> words,
                          std::span<const uint64_t> frequencies) {
  std::string text = fmt::format("{}\n", documents);
  for (size_t id = 0; id < words.size(); ++id) {
    text += fmt::format("{}\t{}\t{}\n", id, words[id], frequencies[id]);
  }
  return text;
}

uint32_t WordsChecksum(std::span<const std::string> words, uint32_t so_far) {
  for (const std::string& word : words) so_far = Checksum(word + '\n', so_far);
  return so_far;
}

}  // namespace latent::formats
