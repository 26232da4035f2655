// Reads sequences from text in which spaces, tabs, commas or semicolons separate the symbols.
#pragma once

#include <cstdint>
#include <string>

#include "formats/hmm/sequences/symbol_scanner.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/files/text_window.h"

namespace latent::hmm {

class TextSource final : public SequenceSource {
 public:
  // `first` names the first line. If its line is 0, it names all the text as one sequence.
  TextSource(TextWindow window, SymbolCoder coder, formats::SequenceName first);

  bool WouldWait() override { return window_.text().empty() && !window_.Ready(); }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;

 private:
  TextWindow window_;
  SymbolCoder coder_;
  formats::SequenceName first_;
  formats::SymbolScanner scanner_;
  uint64_t sequences_ = 0;
};

// Whether `path` is a regular file that holds exactly one line of text. Reads that line.
bool HoldsOneLine(const std::string& path);

}  // namespace latent::hmm
