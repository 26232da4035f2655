#include "lib/hmm/files/text_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "formats/fields.h"
#include "formats/hmm/sequences/fasta.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/text.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;
using formats::FormatError;
using formats::Quote;

constexpr size_t kNone = std::string_view::npos;

void RefuseLetterFormats(std::string_view lines, uint64_t number, const SymbolCoder& coder) {
  const auto is_run = [](std::string_view line) {
    return line.size() > 1 && std::ranges::all_of(line, formats::IsResidue);
  };
  std::string_view rest = lines;
  if (formats::TakeLine(rest).starts_with('@') && is_run(formats::TakeLine(rest)) &&
      rest.starts_with('+'))
    throw FormatError("this is FASTQ; convert it to FASTA, or add --plain", number);
  // Among a tagger's sentences, a quotation may open as a header does.
  const bool takes_prose = coder.is_tagger() && !coder.is_letters();
  const size_t header = lines.starts_with('>') ? 0 : takes_prose ? kNone : lines.find("\n>");
  if (header == kNone || coder.has_fasta_marks()) return;
  if (formats::OpensWithResidues(lines.substr(header), {}) != true) return;
  throw FormatError(
      header == 0 ? "this is FASTA, but the model's symbols are words; --plain reads it as text"
                  : "FASTA follows; remove the title above it, or add --plain",
      number);
}

// How often each symbol of a text occurs, in all and along the two edges where labels go.
class Grid {
 public:
  enum Edge { kFirstRow, kFirstColumn };

  // An empty symbol only holds its place.
  void AddRow(std::span<const std::string> row) {
    for (size_t column = 0; column < row.size(); ++column) {
      if (row[column].empty()) continue;
      const uint32_t id = symbols_.Add(formats::WholeNumber(row[column]).value_or(row[column]));
      uses_.resize(symbols_.size());
      ++uses_[id].all;
      uses_[id].on_edge[kFirstRow] += rows_ == 0 ? 1 : 0;
      uses_[id].on_edge[kFirstColumn] += column == 0 && row.size() > 1 ? 1 : 0;
    }
    ++rows_;
    width_ = std::max(width_, row.size());
  }

  size_t rows() const { return rows_; }
  size_t width() const { return width_; }
  const Alphabet& symbols() const { return symbols_; }

  // Labels are symbols that occur nowhere else, and that the model lacks. An edge is doubtful if it
  // has only labels, or distinct numbers of which two are labels, while the other symbols recur:
  // in a table some, and in other text all. Labels above or beside nothing but numbers always are.
  bool MayBeLabels(Edge edge, bool is_table, const SymbolCoder& coder) const {
    size_t distinct = 0, labels = 0, numbers = 0, recurring = 0, single = 0, words_elsewhere = 0;
    bool repeats = false;
    for (uint32_t id = 0; id < symbols_.size(); ++id) {
      const auto& [all, on_edge] = uses_[id];
      const bool is_mark = formats::IsMissingMark(symbols_[id]);
      const bool is_number = formats::NumberValue(symbols_[id]).has_value();
      const bool is_label = on_edge[edge] == all && !is_mark &&
                            (coder.grows() || coder.FindKnown(symbols_[id]) == Alphabet::kAbsent);
      distinct += on_edge[edge] > 0 ? 1 : 0;
      numbers += on_edge[edge] > 0 && is_number ? 1 : 0;
      repeats |= on_edge[edge] > 1;
      labels += is_label ? 1 : 0;
      recurring += !is_label && all > 1 ? 1 : 0;
      single += all == 1 && on_edge[kFirstRow] + on_edge[kFirstColumn] == 0 ? 1 : 0;
      words_elsewhere += !is_label && !is_number && !is_mark ? 1 : 0;
    }
    if (labels == 0 || (repeats && (edge == kFirstRow || !is_table))) return false;
    const bool is_heading = edge == kFirstRow && labels == distinct && numbers == 0;
    const bool is_index = edge == kFirstColumn && labels == distinct && labels > 1 && is_table;
    if ((is_heading || is_index) && words_elsewhere == 0) return true;
    if (recurring == 0 || (single > 0 && !is_table)) return false;
    if (labels == 1) return is_heading && (width_ == 1 || is_table);
    return labels == distinct || (!repeats && numbers + 1 >= distinct);
  }

 private:
  struct Uses {
    size_t all = 0;
    std::array<size_t, 2> on_edge{};
  };

  Alphabet symbols_;
  std::vector<Uses> uses_;
  size_t rows_ = 0;
  size_t width_ = 0;
};

// The symbols of a line, which ends in LF, without its id and any padding.
void SplitRow(std::string_view line, CellCoder& cells, std::vector<std::string>& row) {
  const SequenceOptions& options = cells.options();
  row.clear();
  if (!cells.is_settled()) cells.Settle(line);
  if (options.tokens) {
    if (options.id_column) cells.TakeToken(line);
    row.emplace_back(cells.Symbol(cells.TakeToken(line)));
  } else {
    formats::SymbolScanner scanner = cells.Scanner();
    for (std::string_view cell; scanner.Next(line, cell) == formats::SymbolScanner::Token::kCell;)
      row.emplace_back(cells.Symbol(cell));
    if (options.id_column && !row.empty()) row.erase(row.begin());
    if (options.unknown_is_missing && row.size() > 1) return;
  }
  while (!row.empty() && row.back().empty()) row.pop_back();
}

}  // namespace

void CheckFirstLine(std::string_view line, uint64_t number, const SymbolCoder& coder) {
  line = formats::Stripped(line);
  if (line.starts_with("<?xml"))
    throw FormatError("this is XML; give the symbols alone, or add --plain", number);
  const std::string_view word = line.substr(0, line.find_first_of(formats::kUsualSeparators));
  if (coder.alphabet().Find(word) != Alphabet::kAbsent && !coder.grows()) return;
  const auto count = [&](std::string_view any) {
    return std::ranges::count_if(word, [&](char c) { return any.find(c) != kNone; });
  };
  const bool is_json =
      line == "{" || word.starts_with("{\"") || word.starts_with("[{") || word.starts_with("[\"");
  if (is_json || (!coder.is_tagger() && word != "(" && count("[{(") > count("]})"))) {
    throw FormatError(
        fmt::format("{} opens JSON or a list; name its key with --field, remove the brackets, or "
                    "name the --separator if they belong to the symbols",
                    Quote(line)),
        number);
  }
}

void CheckFirstLines(std::string_view lines, uint64_t first_number, CellCoder cells,
                     bool has_sequence_a_line, bool is_header_settled) {
  const SequenceOptions& options = cells.options();
  const SymbolCoder& coder = cells.coder();
  for (; !lines.empty() && formats::Stripped(lines.substr(0, lines.find('\n'))).empty();
       ++first_number)
    formats::TakeLine(lines);
  if (!options.is_plain()) {
    CheckFirstLine(lines.substr(0, lines.find('\n')), first_number, coder);
    RefuseLetterFormats(lines, first_number, coder);
  }
  if (lines.find('\n') + 1 == lines.size()) return;

  // A strict model refuses labels by itself, and a tagger's words may be anything.
  const bool may_miss_labels = !coder.is_strict() && !coder.is_tagger();
  Grid grid;
  std::vector<std::string> row;
  try {
    for (size_t size = 0; !lines.empty() && (may_miss_labels || grid.width() < 2);
         lines.remove_prefix(size)) {
      size = lines.find('\n') + 1;
      SplitRow(lines.substr(0, size), cells, row);
      if (!row.empty()) grid.AddRow(row);
    }
  } catch (const std::runtime_error&) {
    return;  // The reader will come to this fault, and give its place.
  }
  if (grid.rows() < 2 || grid.symbols().size() == 0) return;
  const std::string first = Quote(grid.symbols()[0]);
  const auto fail = [&](const std::string& cause) { throw FormatError(cause, first_number); };
  if (grid.width() == 1 && has_sequence_a_line && options.per == SequenceOptions::Per::kDefault) {
    fail(
        "no sequence has two symbols; add --per file or --tokens if the lines form one, name the "
        "--separator inside a line, or confirm it with --per line");
  }
  if (may_miss_labels && !is_header_settled && (!options.header || cells.is_table()) &&
      grid.MayBeLabels(Grid::kFirstRow, cells.is_table() && grid.width() > 1, coder))
    fail(
        fmt::format("the row that opens with {} may be a header; remove any title, and add "
                    "--header or --no-header",
                    first));
  if (options.separator) return;
  if (may_miss_labels && !options.id_column &&
      grid.MayBeLabels(Grid::kFirstColumn, cells.is_table(), coder)) {
    fail(fmt::format(
        "the first column, from {} down, may name the rows; add --id-column, or name the "
        "--separator if it holds symbols",
        first));
  }
  const auto has_columns = [&](const std::string& token) {
    return token.find_first_of(formats::kUsualSeparators, 1) != kNone &&
           coder.FindKnown(token) == Alphabet::kAbsent;
  };
  if (options.tokens && coder.is_tagger() &&
      std::ranges::all_of(grid.symbols().names(), has_columns))
    fail(fmt::format(
        "each token, such as {}, may be several columns; name the --separator that ends it",
        first));
}

}  // namespace latent::hmm
