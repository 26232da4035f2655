#include "lib/hmm/files/fasta_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::hmm {

using formats::Alphabet;
using Front = formats::FastaScanner::Front;

FastaSource::FastaSource(TextWindow window, SymbolCoder coder, std::string stem)
    : window_(std::move(window)), coder_(coder), stem_(std::move(stem)) {
  values_.fill(Alphabet::kAbsent);
}

bool FastaSource::NextSequence(formats::SequenceName& name) {
  std::string_view& text = window_.text();
  std::optional<std::string_view> word;
  while (scanner_.Seek(text) != Front::kHeader || !(word = scanner_.TakeName(text))) {
    if (window_.IsOverlong()) break;
    if (!window_.Refill()) return false;
  }
  if (!word || word->size() > formats::kMaxNameBytes) {
    throw formats::FormatError(fmt::format("the name {} is longer than {} bytes",
                                           formats::Quote(word.value_or(text.substr(1))),
                                           formats::kMaxNameBytes));
  }
  name.stem = word->empty() ? stem_ : *word;
  name.line = 0;
  return true;
}

SequenceSource::Stop FastaSource::ReadSymbols(SymbolSink& sink, bool may_wait) {
  while (!sink.is_full()) {
    switch (scanner_.Seek(window_.text())) {
      case Front::kResidue:
        TakeResidue(sink);
        if (!sink.wants_spellings()) TakeFamiliarResidues(sink);
        break;
      case Front::kHeader:
        return Stop::kSequenceEnd;
      case Front::kNeedMore:
        if (const auto stop = window_.Continue(coder_, sink, may_wait)) return *stop;
    }
  }
  return Stop::kFull;
}

void FastaSource::TakeResidue(SymbolSink& sink) {
  const std::string_view residue = window_.text().substr(0, 1);
  const auto byte = static_cast<uint8_t>(residue[0]);
  uint32_t& value = values_[byte];
  if (value == Alphabet::kAbsent && std::isgraph(byte) == 0 && byte != 0) {
    value = coder_.Refuse(fmt::format("{} is no letter of FASTA", formats::Quote(residue)));
  }
  if (value == Alphabet::kAbsent)
    value = coder_.FindLetter(coder_.grows() ? std::toupper(byte) : byte);
  if (value == Alphabet::kAbsent && coder_.alphabet().is_numbers() && std::isalpha(byte) != 0) {
    value = coder_.Refuse(
        fmt::format(R"(unknown symbol {}; name the model's, as in "symbols": ["A", "C", "G", "T"])",
                    formats::Quote(residue)));
  }
  if (value == Alphabet::kAbsent) value = coder_.RefuseSymbol(residue);
  sink.Put(value, residue);
  window_.text().remove_prefix(1);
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
