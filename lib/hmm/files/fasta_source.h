// Reads the records of a FASTA file as sequences.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "formats/hmm/sequences/fasta.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/files/text_window.h"

namespace latent::hmm {

// An alphabet that grows gets the letters in upper case.
class FastaSource final : public SequenceSource {
 public:
  // The text opens with a header. A record without a name is called `stem`.
  FastaSource(TextWindow window, SymbolCoder coder, std::string stem);

  bool WouldWait() override {
    return window_.text().find('\n') == std::string::npos && !window_.Ready();
  }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;

 private:
  void TakeResidue(SymbolSink& sink);
  void TakeFamiliarResidues(SymbolSink& sink);

  TextWindow window_;
  SymbolCoder coder_;
  std::string stem_;
  formats::FastaScanner scanner_;
  std::array<uint32_t, 256> values_;  // Of the residues met so far; kAbsent for any other byte.
};

}  // namespace latent::hmm
