#include "lib/hmm/files/text_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <string>
#include <vector>

#include "formats/fields.h"
#include "formats/file_kind.h"
#include "formats/hmm/sequences/fasta.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/local_number.h"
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
    throw FormatError("this is FASTQ", number, "convert it to FASTA, or add --plain");
  // Among a tagger's sentences, a quotation may open as a header does.
  const bool takes_prose = coder.is_tagger() && !coder.is_letters();
  const size_t header = lines.starts_with('>') ? 0 : takes_prose ? kNone : lines.find("\n>");
  if (header == kNone || coder.has_fasta_marks()) return;
  if (formats::OpensWithResidues(lines.substr(header), {}) != true) return;
  if (header > 0)
    throw FormatError("FASTA follows", number, "remove the title above it, or add --plain");
  throw FormatError("this is FASTA, but the model's symbols are words", number,
                    "--plain reads it as text");
}

// More rows can raise a doubt that is kNotYet, or dispel a real one, but kDispelled is final.
enum class Doubt { kDispelled, kNotYet, kReal };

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
    const std::optional<uint64_t> number = formats::ParseNumber<uint64_t>(row[0]);
    if (rows_ == 0) first_number_ = number.value_or(0);
    counts_rows_ = counts_rows_ && number == first_number_ + rows_;
    is_even_ = is_even_ && (rows_ == 0 || row.size() == width_);
    ++rows_;
    width_ = std::max(width_, row.size());
  }

  size_t rows() const { return rows_; }
  size_t width() const { return width_; }
  const Alphabet& symbols() const { return symbols_; }

  // A first column that counts this many rows is doubtful even if its numbers are all symbols.
  Doubt JudgeRowNumbers() const {
    constexpr size_t kTellingRows = 6;
    return !counts_rows_ ? Doubt::kDispelled : rows_ < kTellingRows ? Doubt::kNotYet : Doubt::kReal;
  }

  // Labels are symbols that occur nowhere else, and that the model lacks. An edge is doubtful if it
  // has only labels, or distinct numbers of which two are labels (one, if they count the rows),
  // while the other symbols recur: in a table some, and in other text all. Labels above or beside
  // nothing but numbers always are.
  Doubt Judge(Edge edge, bool is_table, const SymbolCoder& coder) const {
    const EdgeCounts n = CountOn(edge, coder);
    const bool are_labels = n.labels == n.distinct;
    const bool are_numbers = !n.repeats && n.numbers + 1 >= n.distinct;
    const bool may_repeat = edge == kFirstColumn && is_table;
    if (n.distinct == 0 || !(are_labels || are_numbers) || (n.repeats && !may_repeat) ||
        (edge == kFirstRow && n.labels == 0)) {
      return Doubt::kDispelled;
    }
    const bool is_heading = edge == kFirstRow && are_labels && n.numbers == 0;
    const bool is_index = may_repeat && are_labels && n.labels > 1;
    if ((is_heading || is_index) && n.other_words == 0) return Doubt::kReal;
    const bool others_recur = n.recurring > 0 && (n.single == 0 || is_table);
    const bool is_count = edge == kFirstColumn && counts_rows_ && rows_ > 2;
    const bool are_enough =
        n.labels > (is_count ? 0 : 1) || (is_heading && (width_ == 1 || is_table));
    const bool has_shape = edge == kFirstColumn || rows_ > 2 || (is_table && is_even_);
    return others_recur && are_enough && has_shape ? Doubt::kReal : Doubt::kNotYet;
  }

 private:
  // Counts of distinct symbols.
  struct EdgeCounts {
    size_t distinct = 0;  // On the edge,
    size_t labels = 0;
    size_t numbers = 0;
    bool repeats = false;
    size_t recurring = 0;  // and among the others.
    size_t single = 0;
    size_t other_words = 0;
  };

  EdgeCounts CountOn(Edge edge, const SymbolCoder& coder) const {
    EdgeCounts n;
    for (uint32_t id = 0; id < symbols_.size(); ++id) {
      const auto& [all, on_edge] = uses_[id];
      const bool is_mark = formats::IsMissingMark(symbols_[id]);
      const bool is_number = formats::NumberValue(symbols_[id]).has_value();
      const bool is_label = on_edge[edge] == all && !is_mark &&
                            (coder.grows() || coder.FindKnown(symbols_[id]) == Alphabet::kAbsent);
      n.distinct += on_edge[edge] > 0 ? 1 : 0;
      n.labels += is_label ? 1 : 0;
      n.numbers += on_edge[edge] > 0 && is_number ? 1 : 0;
      n.repeats |= on_edge[edge] > 1;
      n.recurring += !is_label && all > 1 ? 1 : 0;
      n.single += all == 1 && on_edge[kFirstRow] + on_edge[kFirstColumn] == 0 ? 1 : 0;
      n.other_words += !is_label && !is_number && !is_mark ? 1 : 0;
    }
    return n;
  }

  struct Uses {
    size_t all = 0;
    std::array<size_t, 2> on_edge{};
  };

  Alphabet symbols_;
  std::vector<Uses> uses_;
  size_t rows_ = 0;
  size_t width_ = 0;
  uint64_t first_number_ = 0;
  bool is_even_ = true;
  bool counts_rows_ = true;  // Whether the first column goes up in ones.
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

struct Verdict {
  Doubt doubt = Doubt::kDispelled;
  std::string_view cause;  // {} stands for the first symbol.
  const char* remedy = "";
};

// Returns the gravest doubt.
Verdict FindDoubt(const Grid& grid, const CellCoder& cells, TextLayout layout) {
  const SequenceOptions& options = cells.options();
  const SymbolCoder& coder = cells.coder();
  if (grid.width() == 1 && layout.has_sequence_a_line &&
      options.per == SequenceOptions::Per::kDefault) {
    return {Doubt::kReal, "no sequence has two symbols",
            "add --per file or --tokens if the lines form one, put a line such as >name above each "
            "run of letters, name the --separator inside a line, or confirm it with --per line"};
  }
  const auto has_columns = [&](const std::string& token) {
    return token.find_first_of(formats::kUsualSeparators, 1) != kNone &&
           coder.FindKnown(token) == Alphabet::kAbsent;
  };
  if (coder.is_tagger() && options.tokens && !options.separator &&
      std::ranges::all_of(grid.symbols().Names(), has_columns))
    return {Doubt::kReal, "each token, such as {}, may be several columns",
            "name the --separator that ends it"};
  if (coder.is_tagger()) return {};  // Its words may be anything.

  // A strict model refuses by itself the labels that it lacks.
  const bool is_table = cells.is_table() && grid.width() > 1;
  const Doubt of_row =
      coder.is_strict() || layout.is_header_settled || (options.header && !is_table)
          ? Doubt::kDispelled
          : grid.Judge(Grid::kFirstRow, is_table, coder);
  Doubt of_column = Doubt::kDispelled;
  if (!options.separator && !options.id_column) {
    if (is_table) of_column = grid.JudgeRowNumbers();
    if (!coder.is_strict())
      of_column = std::max(of_column, grid.Judge(Grid::kFirstColumn, is_table, coder));
  }
  if (of_row >= of_column)
    return {of_row, "the row that opens with {} may be a header",
            "remove any title, and add --header or --no-header"};
  return {of_column, "the first column, from {} down, may name the rows",
          "add --id-column, or name the --separator if it holds symbols"};
}

}  // namespace

void CheckFirstLine(std::string_view line, uint64_t number, const SymbolCoder& coder) {
  line = formats::Stripped(line);
  if (formats::OpensAsXml(line))
    throw FormatError("this is XML", number, "give the symbols alone, or add --plain");
  const std::string_view word = line.substr(0, line.find_first_of(formats::kUsualSeparators));
  if (coder.alphabet().Find(word) != Alphabet::kAbsent && !coder.grows()) return;
  const auto count = [&](std::string_view any) {
    return std::ranges::count_if(word, [&](char c) { return any.find(c) != kNone; });
  };
  const bool is_json =
      line == "{" || word.starts_with("{\"") || word.starts_with("[{") || word.starts_with("[\"");
  if (is_json || (!coder.is_tagger() && word != "(" && count("[{(") > count("]})"))) {
    throw FormatError(Quote(line) + " opens JSON or a list", number,
                      "name its key with --field, remove the brackets, or name the --separator if "
                      "they belong to the symbols");
  }
}

void CheckFirstLines(std::string_view lines, uint64_t first_number, CellCoder cells,
                     TextLayout layout) {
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

  Grid grid;
  std::vector<std::string> row;
  try {
    while (!lines.empty()) {
      const size_t size = lines.find('\n') + 1;
      SplitRow(lines.substr(0, size), cells, row);
      lines.remove_prefix(size);
      if (row.empty()) continue;
      grid.AddRow(row);
      // Most text is beyond doubt after a few rows.
      if (grid.rows() > 1 && std::has_single_bit(grid.rows()) &&
          FindDoubt(grid, cells, layout).doubt == Doubt::kDispelled)
        return;
    }
  } catch (const std::runtime_error&) {
    return;  // The reader will come to this fault, and give its place.
  }
  if (grid.rows() < 2 || grid.symbols().size() == 0) return;
  if (const auto [doubt, cause, remedy] = FindDoubt(grid, cells, layout); doubt == Doubt::kReal)
    throw FormatError(fmt::format(fmt::runtime(cause), Quote(grid.symbols()[0])), first_number,
                      remedy);
}

}  // namespace latent::hmm
