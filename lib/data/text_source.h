// Reads sequences from text, through a buffer of fixed size however long the lines are.
#pragma once

#include <string>
#include <vector>

#include "formats/symbol_text.h"
#include "lib/data/sequence_source.h"
#include "lib/io/input.h"

namespace latent::data {

class TextSource final : public SequenceSource {
 public:
  enum class Per { kLine, kFile };

  // The sequence of a whole file is named `stem`, and that of a line "stem:line".
  TextSource(io::Input& input, SymbolCoder coder, Per per, std::string stem);

  bool WouldWait() override { return scanner_.rest().empty() && !input_.Ready(); }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadValues(std::vector<uint32_t>& values, size_t capacity, bool may_wait) override;

 private:
  formats::SymbolScanner::Token ScanSymbols(std::vector<uint32_t>& values, size_t capacity);
  bool Refill();

  io::Input& input_;
  SymbolCoder coder_;
  Per per_;
  std::string stem_;
  uint64_t sequences_ = 0;
  std::vector<char> buffer_;
  formats::SymbolScanner scanner_;
  std::vector<uint32_t> scanned_;
};

// Whether `path` is a regular file that holds exactly one line of text. Reads that line.
bool HoldsOneLine(const std::string& path);

}  // namespace latent::data
