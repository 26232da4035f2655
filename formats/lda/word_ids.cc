#include "formats/lda/word_ids.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <unordered_set>

#include "formats/bytes.h"
#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/string_table.h"
#include "formats/table.h"
#include "formats/text.h"
#include "formats/utf8_check.h"

namespace latent::formats {
namespace {

using Cells = std::span<const std::string_view>;

constexpr std::array kWordColumns = {"word", "words", "token",   "tokens",     "term", "terms",
                                     "form", "text",  "feature", "vocabulary", "vocab"};
constexpr std::array kIdColumns = {"id", "index", "word_id", "token_id", "term_id"};

bool IsId(std::string_view cell) { return ParseNumber<uint32_t>(cell).has_value(); }
bool IsNumber(std::string_view cell) { return ParseNumber<double>(cell).has_value(); }

// Spreadsheets pad short rows with empty cells.
Cells Unpadded(Cells cells) {
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  return cells;
}

// Also adds it.
bool IsNew(StringTable& seen, std::string_view text) {
  const uint32_t before = seen.size();
  return seen.Add(text) == before;
}

class DictionaryParser {
 public:
  Dictionary Parse(std::string_view text, uint32_t terms) && {
    const size_t expected = std::min<size_t>(terms, CountLineFeeds(text));
    entries_.reserve(expected);
    words_ = StringTable(expected);
    if (const auto separator = SeparatorOfRows(text)) {
      ReadRows(text, *separator);
    } else if (!ReadTable(text)) {
      text.find('\t') == std::string_view::npos ? ReadList(text, terms) : ReadRows(text, '\t');
    }
    if (entries_.empty()) throw FormatError("the dictionary has no words");
    TidyWords();
    if (!std::ranges::is_sorted(entries_, {}, &WordId::id))
      std::ranges::sort(entries_, {}, &WordId::id);
    return {std::move(entries_), is_list_};
  }

 private:
  // Rows without a header open with two ids, below any count of the documents. A list such as
  // "1,000" and "2,500" does too, so some word after a comma must be no number.
  std::optional<char> SeparatorOfRows(std::string_view text) try {
    for (const char separator : {'\t', ';', ','}) {
      size_t rows = 0;
      for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = TakeLine(rest);
        const Cells cells = Unpadded(splitter_.Split(line, separator));
        if (cells.empty() || (rows == 0 && cells.size() == 1 && IsPreamble(cells[0]))) continue;
        if (cells.size() < 2 || !IsId(cells[0])) break;
        if ((++rows > 1 || rest.empty()) && (separator != ',' || !IsNumber(cells[1])))
          return separator;
      }
    }
    return std::nullopt;
  } catch (const FormatError&) {
    return std::nullopt;  // A word of a list may open with a quote.
  }

  // The number of documents, or Excel's name for the separator.
  static bool IsPreamble(std::string_view cell) {
    return IsId(Trimmed(cell)) || cell.starts_with("sep=");
  }

  static std::string_view SecondField(std::string_view line, char separator) {
    line.remove_prefix(line.find(separator) + 1);
    return line.substr(0, line.find(separator));
  }

  // gensim quotes nothing, so between tabs a word is left as it is spelt, for TidyWords.
  void ReadRows(std::string_view text, char separator) {
    constexpr int kLinesAhead = 8;
    std::string_view ahead = text;
    for (int line = 0; line < kLinesAhead; ++line) TakeLine(ahead);
    for (uint64_t number = 1; !text.empty(); ++number) {
      words_.Prefetch(HashedString(SecondField(TakeLine(ahead), separator)));
      const std::string_view line = TakeLine(text);
      const Cells cells = Unpadded(splitter_.Split(line, separator));
      if (cells.empty() || (entries_.empty() && cells.size() == 1 && IsPreamble(cells[0])))
        continue;
      if (!IsId(cells[0]) || line.find(separator) == std::string_view::npos || cells.size() > 3 ||
          (cells.size() == 3 && !IsNumber(cells[2]))) {
        throw FormatError(
            fmt::format("expected a dictionary's 'ID<tab>WORD<tab>FREQUENCY', not {}", Quote(line)),
            number);
      }
      const std::string_view cell = cells.size() > 1 ? cells[1] : "";
      Add(*ParseNumber<uint32_t>(cells[0]), separator == '\t' ? SecondField(line, '\t') : cell,
          number);
    }
  }

  // Returns false unless the text has a header of several columns. pandas calls a nameless column
  // "0" and R calls it "x", and both leave the heading of their row numbers empty.
  bool ReadTable(std::string_view text) {
    std::vector<std::vector<std::string>> choices = {{"0", ""}, {"x", ""}};
    for (const char* name : kWordColumns) choices.push_back({name});
    for (const std::vector<std::string>& columns : choices) {
      const auto header = FindHeader(text, columns);
      if (!header || header->names.size() < 2 || IsId(header->names[0])) continue;
      const size_t word = *header->Find(columns[0]);
      std::optional<size_t> id;
      for (const char* name : kIdColumns) id = id ? id : header->Find(name);
      if (!id && word == 0) throw FormatError("the table has no column 'id' beside its words");
      const bool is_numbered_by_r = !id && text.substr(header->begin).starts_with(R"("",)");
      const auto add = [&](Cells cells) {
        if (cells.size() != header->names.size() || !IsId(cells[id.value_or(0)])) {
          throw FormatError("expected a cell for each heading, and a whole number as the id", 1);
        }
        Add(is_numbered_by_r ? entries_.size() : *ParseNumber<uint32_t>(cells[id.value_or(0)]),
            cells[word], 1);
      };
      ForEachRow(text.substr(header->end), header->separator, add,
                 1 + std::ranges::count(text.substr(0, header->end), '\n'));
      return true;
    }
    return false;
  }

  void ReadList(std::string_view text, uint32_t terms) {
    is_list_ = true;
    std::vector<std::pair<std::string_view, uint64_t>> lines;
    for (uint64_t number = 1; !text.empty(); ++number) {
      if (const auto line = Trimmed(TakeLine(text)); !line.empty())
        lines.emplace_back(line, number);
    }
    const size_t surplus = lines.size() - std::min<size_t>(terms, lines.size());
    const bool has_header =
        surplus > 0 && surplus <= kMaxTitleLines &&
        std::ranges::count(kWordColumns, LowerCase(CellOf(lines[surplus - 1].first))) > 0;
    for (const auto& [word, number] : std::span(lines).subspan(has_header ? surplus : 0)) {
      Add(entries_.size(), word, number);
    }
  }

  void Add(uint32_t id, std::string_view word, uint64_t line) {
    if (word.find('\n') != std::string_view::npos)
      throw FormatError("a word has a line break", line);
    if (!IsNewId(id)) throw FormatError(fmt::format("id {} appears twice", id), line);
    if (!IsNew(words_, word)) {
      throw FormatError(fmt::format("the word {} appears twice", Quote(word)), line);
    }
    entries_.push_back({id, std::string(word)});
  }

  // Ids that rise need no set.
  bool IsNewId(uint32_t id) {
    if (ids_.empty()) {
      if (entries_.empty() || id > entries_.back().id) return true;
      for (const WordId& entry : entries_) ids_.insert(entry.id);
    }
    return ids_.insert(id).second;
  }

  std::string_view CellOf(std::string_view word) { return splitter_.Split(word, kNoSeparator)[0]; }

  // Some tokenisers leave quotes and spaces in words. Quotes are thus dropped only if every word
  // has them or CSV needs them, and spaces only if no other word is spelt that way.
  void TidyWords() {
    const bool all_quoted = std::ranges::all_of(
        entries_, [](const WordId& entry) { return Stripped(entry.word).starts_with('"'); });
    for (auto& [id, word] : entries_) {
      const bool is_cell = all_quoted || (is_list_ && word.find_first_of(",;") != word.npos);
      const std::string_view plain = Stripped(is_cell ? CellOf(word) : std::string_view(word));
      // Normalising turns a spacing accent into a space and a mark, from U+0300 to U+036F.
      const bool opens_with_mark = plain >= "\u0300" && plain < "\u0370";
      if (plain == word || plain.empty() || opens_with_mark) continue;
      if (IsNew(words_, plain)) word = std::string(plain);
    }
  }

  RowSplitter splitter_;
  std::vector<WordId> entries_;
  std::unordered_set<uint32_t> ids_;
  StringTable words_;
  bool is_list_ = false;
};

}  // namespace

Dictionary ParseDictionary(std::string_view text, uint32_t terms) {
  if (!IsUtf8(text)) RequireUtf8Text(text);  // A word from gensim may hold a NUL.
  return DictionaryParser().Parse(text, terms);
}

std::string FormatDictionary(uint64_t documents, std::span<const std::string> words,
                             std::span<const uint64_t> frequencies) {
  std::string text = fmt::format("{}\n", documents);
  for (size_t id = 0; id < words.size(); ++id) {
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}\t{}\t{}\n"), id, words[id],
                   frequencies[id]);
  }
  return text;
}

uint32_t WordsChecksum(std::span<const std::string> words, uint32_t so_far) {
  std::string lines;
  for (const std::string& word : words) (lines += word) += '\n';
  return Checksum(lines, so_far);
}

}  // namespace latent::formats
