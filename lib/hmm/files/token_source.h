// Reads sentences from text with a token a line, or from CoNLL-U.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/hmm/files/cell_coder.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/files/text_window.h"

namespace latent::hmm {

// A sentence is named after its first line.
class TokenSource final : public SequenceSource {
 public:
  // `first` names the first line. If its line is 0, it names all the text as one sequence.
  TokenSource(TextWindow window, const CellCoder& cells, formats::SequenceName first,
              bool is_conllu);

  bool WouldWait() override { return !SkipGap(/*may_wait=*/false); }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;

 private:
  bool is_one_sequence() const { return first_.line == 0; }
  bool IsGap(std::string_view line) const;
  std::optional<std::string_view> SkipGap(bool may_wait);
  void TakeToken(std::string_view line, SymbolSink& sink);
  void TakeConllU(std::string_view line, SymbolSink& sink);

  TextWindow window_;
  CellCoder cells_;
  formats::SequenceName first_;
  bool is_conllu_;
  uint64_t line_;
  bool has_begun_ = false;
};

}  // namespace latent::hmm
