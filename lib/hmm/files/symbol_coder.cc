#include "lib/hmm/files/symbol_coder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/fields.h"
#include "formats/hmm/sequences/symbol_scanner.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/hmm/word_class.h"
#include "formats/limits.h"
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
    const std::string& name = alphabet[value];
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
    if (!coder.is_tagger_) coder.IndexNumber(value);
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

void SymbolCoder::IndexNumber(uint32_t value) {
  const std::optional<std::string> plain = formats::WholeNumber((*alphabet_)[value]);
  if (!plain || plain == (*alphabet_)[value]) return;
  const auto [entry, is_new] = other_spellings_.emplace(*plain, value);
  if (!is_new || alphabet_->Find(*plain) != Alphabet::kAbsent) entry->second = Alphabet::kAbsent;
}

void SymbolCoder::Follow(const SequenceOptions& options, Findings& findings) {
  unknown_is_missing_ = options.unknown_is_missing;
  marks_bad_symbols_ = options.errors.skips() && !grows() && !options.is_for_training;
  marks_gaps_ = options.take_gaps != nullptr;
  folds_fasta_ = options.is_for_training && grows();
  // A model is JSON, so it cannot hold other bytes. A chunk file holds what it was given.
  needs_utf8_ = folds_fasta_ || (options.encoding != io::kBytes &&
                                 options.accept == SequenceOptions::Accept::kObservations);
  findings_ = &findings;
}

uint32_t SymbolCoder::FindKnown(std::string_view symbol) const {
  const uint32_t value = alphabet_->Find(symbol);
  if (value != Alphabet::kAbsent || grows()) return value;
  if (has_bases_ && (symbol == "N" || symbol == "n"))
    return alphabet_->size() + (marks_gaps_ ? 2 : 0);
  if (is_bases_ && formats::IsAmbiguityCode(symbol)) return alphabet_->size();
  if (is_tagger_) return value;
  if (is_numbers_ && formats::IsMissingMark(symbol)) return alphabet_->size();
  const std::optional<std::string> plain = formats::WholeNumber(symbol);
  if (!plain) return value;
  const auto other = other_spellings_.find(*plain);
  return other == other_spellings_.end() ? alphabet_->Find(*plain) : other->second;
}

uint32_t SymbolCoder::Find(std::string_view symbol) const {
  if (symbol.empty()) {
    if (!unknown_is_missing_) return Alphabet::kAbsent;
    return grows() ? growing_->Add(formats::kMissingMark) : alphabet_->size();
  }
  if (const uint32_t value = FindKnown(symbol); value != Alphabet::kAbsent) return value;
  if (symbol.size() > formats::kMaxNameBytes || !IsText(symbol)) return Alphabet::kAbsent;
  if (grows()) {
    formats::RequireWithinLimit(growing_->size() + 1, "distinct symbols", formats::kMaxSymbols);
    return growing_->Add(symbol);
  }
  if (is_tagger_) return formats::FindWordClass(*alphabet_, symbol);
  if (!unknown_is_missing_) return Alphabet::kAbsent;
  findings_->has_unknown = true;
  return alphabet_->size();
}

uint32_t SymbolCoder::FindLetter(char letter, bool is_fasta) const {
  if (IsLetter(letter)) {
    const char other = static_cast<char>(letter ^ ('a' ^ 'A'));
    const bool has_only_other = is_letters_ && alphabet_->FindByte(letter) == Alphabet::kAbsent &&
                                alphabet_->FindByte(other) != Alphabet::kAbsent;
    if (has_only_other || (folds_fasta_ && is_fasta && other < letter)) letter = other;
  }
  return Find({&letter, 1});
}

bool SymbolCoder::IsText(std::string_view symbol) const {
  return symbol.find('\0') == std::string_view::npos && (!needs_utf8_ || formats::IsUtf8(symbol));
}

uint32_t SymbolCoder::Refuse(std::string_view cause) const {
  if (!marks_bad_symbols_) throw BadSymbol(std::string(cause));
  if (findings_->first_fault.empty()) findings_->first_fault = cause;
  return alphabet_->size() + 1;
}

uint32_t SymbolCoder::RefuseSymbol(std::string_view symbol, std::string_view advice) const {
  const bool needs_cause = !marks_bad_symbols_ || findings_->first_fault.empty();
  return Refuse(needs_cause ? Explain(symbol, advice) : "");
}

std::string SymbolCoder::Explain(std::string_view symbol, std::string_view advice) const {
  constexpr std::string_view kSeparate =
      "separate symbols by spaces or name their --separator, or put a FASTA header above letters";
  if (symbol.empty()) {
    return fmt::format(
        "a symbol is missing; --unknown missing reads an empty cell as a missing value{}", advice);
  }
  if (symbol.size() > formats::kMaxNameBytes) {
    return fmt::format("{} is longer than {} bytes; {}", Quote(symbol), formats::kMaxNameBytes,
                       kSeparate);
  }
  if (!IsText(symbol)) {
    return fmt::format("{}: {}; {}", Quote(symbol), *formats::FindTextFault(symbol),
                       formats::kNameTheEncoding);
  }
  const auto is_known = [this](char c) { return FindLetter(c, false) != Alphabet::kAbsent; };
  const bool is_run = is_letters_ && symbol.size() > 1 && std::ranges::all_of(symbol, is_known);
  if (is_run || symbol.find('|', 1) != std::string_view::npos)
    return fmt::format("unknown symbol {}; {}", Quote(symbol), kSeparate);
  return fmt::format("unknown symbol {}; the model has {}{}", Quote(symbol),
                     ListSymbols(*alphabet_), advice);
}

}  // namespace latent::hmm
