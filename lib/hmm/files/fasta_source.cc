// Reads the records of a FASTA file as sequences.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "formats/format_error.h"
#include "formats/hmm/sequences/fasta.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/hmm/files/text_source.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;
using Front = formats::FastaScanner::Front;

class FastaSource final : public SequenceSource {
 public:
  FastaSource(TextWindow window, const SymbolCoder& coder, std::string stem,
              std::function<uint64_t()> lines_before)
      : window_(std::move(window)),
        coder_(coder),
        stem_(std::move(stem)),
        lines_before_(std::move(lines_before)) {
    values_.fill(Alphabet::kAbsent);
    if (!coder.grows()) return;
    // In this order, the two cases of a base share their low bits, which a chunk file packs
    // tightly.
    const std::string_view text = window_.text();
    const size_t fourth = text.find_first_of("TUtu", text.find('\n'));
    const bool is_rna = fourth != std::string_view::npos && std::toupper(text[fourth]) == 'U';
    for (const char base : std::string_view(is_rna ? "ACGUacgu" : "ACGTacgt"))
      coder.FindLetter(base, /*is_fasta=*/true);
  }

  bool is_fasta() const override { return true; }
  bool WouldWait() override { return !window_.PeekLine(/*may_wait=*/false); }

  bool NextSequence(formats::SequenceName& name) override {
    const auto fail = [&](const std::string& cause, std::string_view remedy = "") {
      throw formats::FormatError(cause, lines_before_() + scanner_.line(), std::string(remedy));
    };
    std::string_view& text = window_.text();
    std::optional<std::string_view> word;
    for (Front front{};
         (front = scanner_.Seek(text)) != Front::kHeader || !(word = scanner_.TakeName(text));) {
      if (front == Front::kResidue)
        fail("FASTA opens with '>'", "remove the title, or add --plain");
      if (window_.IsOverlong())
        fail(fmt::format("the name is longer than {} bytes", formats::kMaxNameBytes));
      if (!window_.Extend()) return false;
    }
    if (!coder_.IsText(*word)) fail("not valid UTF-8", formats::kNameTheEncoding);
    name.stem = word->empty() ? stem_ : *word;
    name.line = 0;
    return true;
  }

  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override {
    std::string_view& text = window_.text();
    while (!sink.is_full()) {
      switch (scanner_.Seek(text)) {
        case Front::kResidue: {
          uint32_t& value = values_[static_cast<uint8_t>(text.front())];
          if (value == Alphabet::kAbsent) value = EncodeResidue(text.front());
          sink.Put(value, text.substr(0, 1));
          text.remove_prefix(1);
          if (!sink.wants_spellings()) TakeFamiliarResidues(sink);
          break;
        }
        case Front::kHeader:
          return Stop::kSequenceEnd;
        case Front::kNeedMore:
          if (!may_wait && !window_.Ready()) return Stop::kWouldWait;
          if (!window_.Extend()) return Stop::kSequenceEnd;
      }
    }
    return Stop::kFull;
  }

 private:
  uint32_t EncodeResidue(char residue) const {
    const std::string_view symbol(&residue, 1);
    if (!formats::IsResidue(residue) &&
        (coder_.grows() || coder_.alphabet().FindByte(residue) == Alphabet::kAbsent)) {
      return coder_.Refuse(
          BadSymbol(fmt::format("line {} holds {}, which is no letter of FASTA",
                                lines_before_() + scanner_.line(), formats::Quote(symbol))));
    }
    const uint32_t value = coder_.FindLetter(residue, /*is_fasta=*/true);
    if (value != Alphabet::kAbsent) return value;
    if (!coder_.alphabet().is_numbers()) return coder_.RefuseSymbol(symbol);
    return coder_.Refuse(BadSymbol("unknown symbol " + formats::Quote(symbol),
                                   R"(name the model's, as in "symbols": ["A", "C", "G", "T"])"));
  }

  void TakeFamiliarResidues(SymbolSink& sink) {
    const auto* const bytes = reinterpret_cast<const uint8_t*>(window_.text().data());
    const std::span<uint32_t> room = sink.room();
    const size_t most = std::min(room.size(), window_.text().size());
    size_t count = 0;
    for (; count + 4 <= most; count += 4) {
      uint32_t all = 0;
      for (size_t i = count; i < count + 4; ++i) all |= room[i] = values_[bytes[i]];
      if (all == Alphabet::kAbsent) break;
    }
    while (count < most && (room[count] = values_[bytes[count]]) != Alphabet::kAbsent) ++count;
    sink.Advance(count);
    window_.text().remove_prefix(count);
  }

  TextWindow window_;
  const SymbolCoder& coder_;
  std::string stem_;
  std::function<uint64_t()> lines_before_;
  formats::FastaScanner scanner_;
  std::array<uint32_t, 256> values_;  // Of the residues met so far; kAbsent for any other byte.
};

}  // namespace

std::unique_ptr<SequenceSource> OpenFastaSource(TextWindow window, const SymbolCoder& coder,
                                                std::string stem,
                                                std::function<uint64_t()> lines_before) {
  return std::make_unique<FastaSource>(std::move(window), coder, std::move(stem),
                                       std::move(lines_before));
}

}  // namespace latent::hmm
