#include "lib/hmm/files/cell_coder.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/fields.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/text.h"
#include "lib/data/file_format.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;

BadSymbol ColumnsForATagger() {
  return BadSymbol("the line has columns",
                   "add --tokens if each line holds a word, or --separator if it holds a sentence");
}

bool Has(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

std::string_view PluralOf(char c) {
  return c == ' '    ? "spaces"
         : c == '\t' ? "tabs"
         : c == ','  ? "commas"
         : c == ';'  ? "semicolons"
                     : "quotes";
}

}  // namespace

CellCoder::CellCoder(const SymbolCoder& coder, std::string_view path) : coder_(&coder) {
  const SequenceOptions& options = coder.options();
  const std::optional<data::FileFormat> format = data::FormatOfName(path);
  is_named_table_ = format == data::FileFormat::kCsv || format == data::FileFormat::kTsv;
  if (options.separator) {
    Declare(*options.separator);
  } else if (options.tokens ? format != data::FileFormat::kCsv
                            : format == data::FileFormat::kTsv && !coder.is_tagger()) {
    Declare('\t');
  }
}

formats::SymbolScanner CellCoder::Scanner(bool passes_line_ends) const {
  // A strict model refuses whatever a wrong cut leaves, so tabs and spaces may then be mixed.
  return formats::SymbolScanner(
      {.separator = separator_,
       .tabs_are_blanks = is_settled() && (is_declared_ || coder_->is_strict()),
       .wide_spaces_are_blanks = !coder_->has_wide_spaces(),
       .passes_line_ends = passes_line_ends});
}

void CellCoder::Declare(char separator) {
  separator_ = separator;
  is_declared_ = true;
}

void CellCoder::Settle(std::string_view line) {
  const std::string_view text = formats::Stripped(line);
  if (text.empty() && !options().unknown_is_missing) return;
  if (coder_->alphabet().Find(text) != Alphabet::kAbsent && !Has(line, '\t')) return;
  const std::string_view in_symbols = coder_->grows() ? ",;" : coder_->inner_separators();
  std::string found = formats::FindSeparators(line, in_symbols);
  if (Has(found, ' ') && !is_named_table_ && !Has(text, '\t')) std::erase(found, '\t');

  if (coder_->is_tagger() && !options().tokens) {
    const bool has_words = Has(found, ' ') || Has(text, ' ');
    if (found.empty() && !has_words) return;
    if (!has_words || is_named_table_ || Has(found, '\t')) throw ColumnsForATagger();
    separator_ = ' ';
    return;
  }
  if (is_named_table_) std::erase(found, ' ');
  if (found.empty()) return;
  std::string possible = found;
  if (found.size() > 1 && !coder_->grows()) {
    std::erase_if(possible, [&](char c) { return Has(in_symbols, c); });
    if (coder_->is_strict() && Has(possible, ' ')) std::erase(possible, '\t');
  }
  if (possible.size() != 1) {
    throw BadSymbol(fmt::format("either {} or {} could separate the symbols", PluralOf(found[0]),
                                PluralOf(found[1])),
                    "name one with --separator");
  }
  separator_ = possible[0];
  if (is_named_table_) return;
  rivals_ = std::string(formats::kUsualSeparators) + (separator_ == ' ' ? "\"" : "");
  std::erase_if(rivals_, [&](char c) { return c != '\t' && Has(coder_->inner_separators(), c); });
}

std::string_view CellCoder::TakeToken(std::string_view& line) const {
  if (separator_ != '\t') line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  size_t size = HasQuotes(line) ? formats::EndOfQuotes(line) : 0;
  while (size < line.size() && line[size] != separator_ && line[size] != '\t') ++size;
  const std::string_view cell = line.substr(0, size);
  line.remove_prefix(std::min(cell.size() + 1, line.size()));
  return formats::Trimmed(cell);
}

bool CellCoder::IsBlankRow(std::string_view line) const {
  const auto is_blank = [&](char separator) { return formats::IsBlankRow(line, separator); };
  return !line.empty() && (is_settled() ? is_blank(separator_)
                                        : std::ranges::any_of(formats::kUsualSeparators, is_blank));
}

// Among words, and among tokens before tabs, a quote is punctuation.
bool CellCoder::HasQuotes(std::string_view cell) const {
  if (!cell.starts_with('"')) return false;
  if (is_table()) return !options().tokens || separator_ != '\t';
  if (!is_settled() && is_named_table_) return true;
  return !is_declared_ && !coder_->is_tagger() && formats::EndOfQuotes(cell) == cell.size();
}

std::string_view CellCoder::Symbol(std::string_view cell) {
  if (!HasQuotes(cell)) return formats::StrippedToken(cell);
  return formats::Stripped(
      splitter_.Split(cell, is_table() ? separator_ : formats::kNoSeparator)[0]);
}

void CellCoder::Put(std::string_view cell, SymbolSink& sink, std::string_view remedy) {
  const uint32_t value = coder_->alphabet().Find(cell);
  if (value == Alphabet::kAbsent) cell = formats::StrippedToken(cell);
  sink.Put(value == Alphabet::kAbsent ? EncodeNew(cell, remedy) : value,
           cell.empty() ? formats::kMissingMark : cell);
}

uint32_t CellCoder::EncodeNew(std::string_view cell, std::string_view remedy) {
  std::string_view symbol;
  try {
    symbol = Symbol(cell);
  } catch (const formats::FormatError& error) {
    return coder_->Refuse(BadSymbol(error.what(), error.remedy()));
  }
  const bool has_only_tab = HasQuotes(cell) || rivals_.size() == 1;
  const size_t rival = has_only_tab ? symbol.find('\t') : symbol.find_first_of(rivals_);
  if (rival == std::string_view::npos) return coder_->Encode(symbol, remedy);
  if (HasQuotes(cell) || is_declared_)
    return coder_->Refuse(BadSymbol("a symbol cannot hold a tab"));
  if (coder_->is_tagger()) return coder_->Refuse(ColumnsForATagger());
  return coder_->Refuse(
      BadSymbol(fmt::format("{} holds {}, but {} separate the symbols before it",
                            formats::Quote(symbol), PluralOf(symbol[rival]), PluralOf(separator_)),
                "name the one separator with --separator, or skip a first line with --header"));
}

}  // namespace latent::hmm
