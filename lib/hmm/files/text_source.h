// The sources that read text: lines of words or cells, a token a line, and FASTA.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/hmm/sequences/symbol_scanner.h"
#include "lib/hmm/files/cell_coder.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/files/text_window.h"

namespace latent::hmm {

// Empty cells at the end of a row only pad it, unless they are to be missing values.
class TextSource final : public SequenceSource {
 public:
  // `first` names the first line. If its line is 0, it names all the text as one sequence.
  TextSource(TextWindow window, const CellCoder& cells, formats::SequenceName first);

  const CellCoder& cells() const { return cells_; }

  bool WouldWait() override;
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;
  Stretch SplitOff(size_t capacity, std::string& copy, formats::SequenceName& name) override;

 private:
  using Token = formats::SymbolScanner::Token;

  bool is_one_sequence() const { return first_.line == 0; }
  formats::SymbolScanner NewScanner() const;
  size_t FindCut(std::string_view text) const;
  void Settle(std::string_view line);
  void Take(std::string_view cell, SymbolSink& sink);

  TextWindow window_;
  CellCoder cells_;
  formats::SequenceName first_;
  formats::SymbolScanner scanner_;
  uint64_t sequences_ = 0;
  uint64_t column_ = 0;              // The cells of this line that have been passed.
  bool follows_empty_cell_ = false;  // One that is padding unless a symbol follows.
};

// A sentence is named after its first line. `first` is as for a TextSource.
std::unique_ptr<SequenceSource> OpenTokenSource(TextWindow window, const CellCoder& cells,
                                                formats::SequenceName first, bool is_conllu);

// A record without a name is called `stem`. `lines_before` counts those above the window.
std::unique_ptr<SequenceSource> OpenFastaSource(TextWindow window, const SymbolCoder& coder,
                                                std::string stem,
                                                std::function<uint64_t()> lines_before);

}  // namespace latent::hmm
