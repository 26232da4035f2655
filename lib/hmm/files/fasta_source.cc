#include "lib/hmm/files/fasta_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"

namespace latent::hmm {

using formats::Alphabet;
using Front = formats::FastaScanner::Front;

FastaSource::FastaSource(TextWindow window, const SymbolCoder& coder, std::string stem,
                         std::function<uint64_t()> lines_before)
    : window_(std::move(window)),
      coder_(coder),
      stem_(std::move(stem)),
      lines_before_(std::move(lines_before)) {
  values_.fill(Alphabet::kAbsent);
  if (!coder.grows()) return;
  // In this order, the two cases of a base share their low bits, which a chunk file packs tightly.
  const std::string_view text = window_.text();
  const size_t fourth = text.find_first_of("TUtu", text.find('\n'));
  const bool is_rna = fourth != std::string_view::npos && std::toupper(text[fourth]) == 'U';
  for (const char base : std::string_view(is_rna ? "ACGUacgu" : "ACGTacgt"))
    coder.FindLetter(base, /*is_fasta=*/true);
}

bool FastaSource::NextSequence(formats::SequenceName& name) {
  const auto fail = [&](const std::string& cause) {
    throw formats::FormatError(cause, lines_before_() + scanner_.line());
  };
  std::string_view& text = window_.text();
  std::optional<std::string_view> word;
  for (Front front{};
       (front = scanner_.Seek(text)) != Front::kHeader || !(word = scanner_.TakeName(text));) {
    if (front == Front::kResidue) fail("FASTA opens with '>'; remove the title, or add --plain");
    if (window_.IsOverlong())
      fail(fmt::format("the name is longer than {} bytes", formats::kMaxNameBytes));
    if (!window_.Extend()) return false;
  }
  if (!coder_.IsText(*word)) fail(fmt::format("not valid UTF-8; {}", formats::kNameTheEncoding));
  name.stem = word->empty() ? stem_ : *word;
  name.line = 0;
  return true;
}

SequenceSource::Stop FastaSource::ReadSymbols(SymbolSink& sink, bool may_wait) {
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

uint32_t FastaSource::EncodeResidue(char residue) const {
  const std::string_view symbol(&residue, 1);
  if (!formats::IsResidue(residue) &&
      (coder_.grows() || coder_.alphabet().FindByte(residue) == Alphabet::kAbsent)) {
    return coder_.Refuse(fmt::format("line {} holds {}, which is no letter of FASTA",
                                     lines_before_() + scanner_.line(), formats::Quote(symbol)));
  }
  const uint32_t value = coder_.FindLetter(residue, /*is_fasta=*/true);
  if (value != Alphabet::kAbsent) return value;
  if (!coder_.alphabet().is_numbers()) return coder_.RefuseSymbol(symbol);
  return coder_.Refuse(
      fmt::format(R"(unknown symbol {}; name the model's, as in "symbols": ["A", "C", "G", "T"])",
                  formats::Quote(symbol)));
}

void FastaSource::TakeFamiliarResidues(SymbolSink& sink) {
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

}  // namespace latent::hmm
