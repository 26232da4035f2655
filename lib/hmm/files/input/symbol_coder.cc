#include "lib/hmm/files/input/symbol_coder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/fields.h"
#include "formats/hmm/sequences/symbol_scanner.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/hmm/word_class.h"
#include "formats/limits.h"
#include "formats/local_number.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/io/encoding.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;
using formats::Quote;

bool IsLetter(char c) { return std::isalpha(static_cast<uint8_t>(c)) != 0; }

std::string ListSymbols(const Alphabet& alphabet) {
  constexpr size_t kMaxListed = 6;
  if (alphabet.is_numbers()) return fmt::format("0 to {}", alphabet.size() - 1);
  std::string list = Quote(alphabet[0]);
  for (size_t id = 1; id < std::min(alphabet.size(), kMaxListed); ++id) {
    list += ", " + Quote(alphabet[id]);
  }
  if (alphabet.size() <= kMaxListed) return list;
  return fmt::format("{} and {} more", list, alphabet.size() - kMaxListed);
}

}  // namespace

SymbolCoder SymbolCoder::Fixed(const Alphabet& alphabet) {
  SymbolCoder coder(alphabet);
  coder.is_tagger_ = alphabet.Find(formats::kAnyUnknownWord) != Alphabet::kAbsent;
  coder.is_numbers_ = !coder.is_tagger_;
  std::string letters;
  bool has_words = false;
  for (uint32_t value = 0; value < alphabet.size(); ++value) {
    const std::string_view name = alphabet[value];
    if (coder.is_tagger_ && formats::IsWordClass(name)) continue;
    if (name.size() == 1) letters += name;
    has_words |= name.size() > 1;
    if (alphabet.is_numbers()) continue;
    coder.has_fasta_marks_ |= name.starts_with('>');
    coder.has_wide_spaces_ |= formats::HasWideSpace(name);
    for (const char c : formats::kUsualSeparators) {
      if (name.find(c) != name.npos && coder.inner_separators_.find(c) == name.npos)
        coder.inner_separators_ += c;
    }
    coder.is_numbers_ = coder.is_numbers_ && formats::NumberValue(name);
    const std::string plain = coder.PlainSpelling(name);
    if (plain == name) continue;
    const auto [entry, is_new] = coder.other_spellings_.emplace(plain, value);
    if (!is_new) entry->second = Alphabet::kAbsent;
  }
  coder.is_letters_ = !has_words && std::ranges::any_of(letters, IsLetter);
  coder.is_bases_ = !has_words && formats::AreBases(letters);
  coder.has_bases_ =
      coder.is_letters_ && std::ranges::all_of(std::string_view("acg"), [&](char base) {
        return formats::LowerCase(letters).find(base) != std::string::npos;
      });
  return coder;
}

SymbolCoder SymbolCoder::Growing(Alphabet& alphabet) {
  SymbolCoder coder(alphabet);
  coder.growing_ = &alphabet;
  return coder;
}

std::string SymbolCoder::PlainSpelling(std::string_view symbol) const {
  const std::optional<std::string> number =
      is_tagger_ ? std::nullopt : formats::WholeNumber(symbol);
  return number ? *number : formats::Composed(symbol);
}

uint32_t SymbolCoder::FindKnown(std::string_view symbol) const {
  const uint32_t value = alphabet_->Find(symbol);
  if (value != Alphabet::kAbsent || grows()) return value;
  if (has_bases_ && (symbol == "N" || symbol == "n"))
    return alphabet_->size() + (options_.take_gaps ? 2 : 0);
  if (is_bases_ && formats::IsAmbiguityCode(symbol)) return alphabet_->size();
  if (is_numbers_ && formats::IsMissingMark(symbol)) return alphabet_->size();
  const std::string plain = PlainSpelling(symbol);
  const uint32_t same = alphabet_->Find(plain);
  const auto other = other_spellings_.find(plain);
  return same != Alphabet::kAbsent || other == other_spellings_.end() ? same : other->second;
}

uint32_t SymbolCoder::Find(std::string_view symbol) const {
  if (symbol.empty()) {
    if (!options_.unknown_is_missing) return Alphabet::kAbsent;
    return grows() ? growing_->Add(formats::kMissingMark) : alphabet_->size();
  }
  if (const uint32_t value = FindKnown(symbol); value != Alphabet::kAbsent) return value;
  if (symbol.size() > formats::kMaxNameBytes || !IsText(symbol)) return Alphabet::kAbsent;
  if (grows()) {
    formats::RequireWithinLimit(growing_->size() + 1, "distinct symbols", formats::kMaxSymbols);
    return growing_->Add(symbol);
  }
  if (is_tagger_) return formats::FindWordClass(*alphabet_, formats::Composed(symbol));
  if (!options_.unknown_is_missing) return Alphabet::kAbsent;
  has_met_unknown_ = true;
  return alphabet_->size();
}

uint32_t SymbolCoder::FindLetter(char letter, bool is_fasta) const {
  if (IsLetter(letter)) {
    const char other = static_cast<char>(letter ^ ('a' ^ 'A'));
    const bool has_only_other = is_letters_ && alphabet_->FindByte(letter) == Alphabet::kAbsent &&
                                alphabet_->FindByte(other) != Alphabet::kAbsent;
    const bool folds = options_.is_for_training && grows() && is_fasta;
    if (has_only_other || (folds && other < letter)) letter = other;
  }
  return Find({&letter, 1});
}

bool SymbolCoder::IsText(std::string_view symbol) const {
  // A model is JSON, so it cannot hold other bytes. A chunk file holds what it was given.
  const bool takes_bytes = options_.unchunk || (options_.encoding == io::kBytes &&
                                                !(options_.is_for_training && grows()));
  return symbol.find('\0') == std::string_view::npos && (takes_bytes || formats::IsUtf8(symbol));
}

uint32_t SymbolCoder::Refuse(const BadSymbol& fault) const {
  if (!marks_bad_symbols()) throw BadSymbol(fault);
  if (!first_fault_) first_fault_ = fault;
  return alphabet_->size() + 1;
}

uint32_t SymbolCoder::RefuseSymbol(std::string_view symbol, std::string_view remedy) const {
  return first_fault_ ? alphabet_->size() + 1 : Refuse(Explain(symbol, std::string(remedy)));
}

BadSymbol SymbolCoder::Explain(std::string_view symbol, std::string remedy) const {
  constexpr const char* kSeparate =
      "separate symbols by spaces or name their --separator, or put a FASTA header above letters";
  if (symbol.empty()) {
    return BadSymbol("a symbol is missing",
                     "--unknown missing reads an empty cell as a missing value" +
                         (remedy.empty() ? "" : "; " + remedy));
  }
  if (symbol.size() > formats::kMaxNameBytes)
    return BadSymbol(
        fmt::format("{} is longer than {} bytes", Quote(symbol), formats::kMaxNameBytes),
        kSeparate);
  if (!IsText(symbol))
    return BadSymbol(fmt::format("{}: {}", Quote(symbol), formats::FindTextFault(symbol).value()),
                     std::string(formats::kNameTheEncoding));
  const auto is_known = [this](char c) { return FindLetter(c, false) != Alphabet::kAbsent; };
  const bool is_run = is_letters_ && symbol.size() > 1 && std::ranges::all_of(symbol, is_known);
  if (is_run || symbol.find('|', 1) != std::string_view::npos)
    return BadSymbol("unknown symbol " + Quote(symbol), kSeparate);
  return BadSymbol(
      fmt::format("unknown symbol {}; the model has {}", Quote(symbol), ListSymbols(*alphabet_)),
      std::move(remedy));
}

}  // namespace latent::hmm
