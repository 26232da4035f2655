// Reads the records of a FASTA file as sequences.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "formats/hmm/sequences/fasta.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/files/text_window.h"

namespace latent::hmm {

class FastaSource final : public SequenceSource {
 public:
  // A record without a name is called `stem`. `lines_before` counts those above the window.
  FastaSource(TextWindow window, const SymbolCoder& coder, std::string stem,
              std::function<uint64_t()> lines_before);

  bool is_fasta() const override { return true; }
  bool WouldWait() override { return !window_.PeekLine(/*may_wait=*/false); }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;

 private:
  uint32_t EncodeResidue(char residue) const;
  void TakeFamiliarResidues(SymbolSink& sink);

  TextWindow window_;
  const SymbolCoder& coder_;
  std::string stem_;
  std::function<uint64_t()> lines_before_;
  formats::FastaScanner scanner_;
  std::array<uint32_t, 256> values_;  // Of the residues met so far; kAbsent for any other byte.
};

}  // namespace latent::hmm
