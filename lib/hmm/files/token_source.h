// Reads sentences from text with a token a line.
#pragma once

#include "formats/hmm/sequences/token_text.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/files/text_window.h"

namespace latent::hmm {

// A sentence is named after the line of its first token.
class TokenSource final : public SequenceSource {
 public:
  // `first` names the first line. If its line is 0, it names all the text as one sequence.
  TokenSource(TextWindow window, SymbolCoder coder, formats::SequenceName first);

  bool WouldWait() override;
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;

 private:
  bool is_one_sequence() const { return first_.line == 0; }

  TextWindow window_;
  SymbolCoder coder_;
  formats::SequenceName first_;
  formats::TokenScanner scanner_;
  bool has_begun_ = false;
};

}  // namespace latent::hmm
