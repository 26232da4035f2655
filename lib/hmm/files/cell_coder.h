// Finds the one separator of a text, and turns the cells between the separators into values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/hmm/sequences/symbol_scanner.h"
#include "formats/table.h"
#include "lib/hmm/files/sequence_source.h"

namespace latent::hmm {

// The separator is the one that the options or the file's name give, or else the only one that the
// first line with any holds. Where it was not given, a symbol that holds another is refused.
class CellCoder {
 public:
  // The coder must outlive this. `path` is empty for text that is no whole file.
  CellCoder(const SymbolCoder& coder, std::string_view path);

  const SymbolCoder& coder() const { return *coder_; }
  const SequenceOptions& options() const { return coder_->options(); }
  char separator() const { return separator_; }
  bool is_settled() const { return separator_ != formats::kNoSeparator; }
  bool is_table() const { return is_settled() && separator_ != ' '; }
  bool is_named_table() const { return is_named_table_; }
  formats::SymbolScanner Scanner(bool passes_line_ends = false) const;

  void Declare(char separator);
  // Must be shown each line until it is settled. A line with two readings is a BadSymbol.
  void Settle(std::string_view line);

  // Removes the first cell and its separator from a line of tokens, and returns the cell.
  std::string_view TakeToken(std::string_view& line) const;

  // Whether there is a line, and its cells are all empty at the separator, or at any that may come.
  bool IsBlankRow(std::string_view line) const;
  bool IsEmpty(std::string_view cell) const {
    return cell.empty() || (HasQuotes(cell) && cell == "\"\"");
  }
  // The cell's symbol, which lives until the next call. Stray quotes in CSV are a FormatError.
  std::string_view Symbol(std::string_view cell);
  // `remedy` is for a symbol that is missing or unknown.
  void Put(std::string_view cell, SymbolSink& sink, std::string_view remedy = "");

 private:
  bool HasQuotes(std::string_view cell) const;
  uint32_t EncodeNew(std::string_view cell, std::string_view remedy);

  const SymbolCoder* coder_;

  bool is_named_table_ = false;
  char separator_ = formats::kNoSeparator;
  bool is_declared_ = false;
  std::string rivals_ = "\t";  // The characters that would have made the separator doubtful.
  formats::RowSplitter splitter_;
};

}  // namespace latent::hmm
