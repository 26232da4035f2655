#include "lib/hmm/files/symbol_coder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/fields.h"
#include "formats/hmm/word_class.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;

constexpr std::string_view kSeparateHint =
    "separate symbols by spaces, tabs or commas, or put a FASTA header above letters";

bool IsBinary(std::string_view symbol) { return symbol.find('\0') != std::string_view::npos; }

std::string ListSymbols(const Alphabet& alphabet) {
  constexpr size_t kMaxListed = 6;
  if (alphabet.is_numbers()) return fmt::format("0 to {}", alphabet.size() - 1);
  std::string list = formats::Quote(alphabet[0]);
  for (size_t id = 1; id < std::min(alphabet.size(), kMaxListed); ++id) {
    list += ", " + formats::Quote(alphabet[id]);
  }
  if (alphabet.size() <= kMaxListed) return list;
  return fmt::format("{} and {} more", list, alphabet.size() - kMaxListed);
}

}  // namespace

SymbolCoder SymbolCoder::Fixed(const Alphabet& alphabet) {
  SymbolCoder coder(alphabet);
  const auto any_name = [&](const auto& test) {
    return std::ranges::any_of(alphabet.names(), test);
  };
  coder.has_classes_ = alphabet.Find(formats::kAnyUnknownWord) != Alphabet::kAbsent;
  coder.separators_ = formats::Separators::Between(alphabet);
  if (coder.has_classes_) coder.separators_.commas = coder.separators_.semicolons = false;
  coder.has_fasta_marks_ =
      coder.has_classes_ || any_name([](std::string_view name) { return name.starts_with('>'); });
  coder.is_letters_ = !any_name([](std::string_view name) { return name.size() > 1; });
  coder.is_nucleotides_ =
      coder.is_letters_ && std::ranges::all_of(std::string_view("ACG"), [&](char base) {
        return coder.FindInEitherCase(base) != Alphabet::kAbsent;
      });
  return coder;
}

SymbolCoder SymbolCoder::Growing(Alphabet& alphabet) {
  SymbolCoder coder(alphabet);
  coder.growing_ = &alphabet;
  return coder;
}

uint32_t SymbolCoder::Find(std::string_view symbol) const {
  if (const uint32_t value = alphabet_->Find(symbol); value != Alphabet::kAbsent) return value;
  if (symbol.size() > formats::kMaxNameBytes || IsBinary(symbol)) return Alphabet::kAbsent;
  if (grows()) {
    formats::RequireWithinLimit(growing_->size() + 1, "distinct symbols", formats::kMaxSymbols);
    return growing_->Add(symbol);
  }
  if (has_classes_) return formats::FindWordClass(*alphabet_, symbol);
  return unknown_is_missing_ ? alphabet_->size() : Alphabet::kAbsent;
}

uint32_t SymbolCoder::FindLetter(char letter) const {
  if (is_letters_) {
    if (const uint32_t value = FindInEitherCase(letter); value != Alphabet::kAbsent) return value;
    if (is_nucleotides_ && (letter == 'N' || letter == 'n')) return alphabet_->size();
  }
  return Find({&letter, 1});
}

uint32_t SymbolCoder::FindInEitherCase(char letter) const {
  const uint32_t value = alphabet_->FindByte(letter);
  const bool has_case = std::isalpha(static_cast<uint8_t>(letter)) != 0;
  return value == Alphabet::kAbsent && has_case ? alphabet_->FindByte(letter ^ ('a' ^ 'A')) : value;
}

uint32_t SymbolCoder::Refuse(std::string_view cause) const {
  if (first_fault_ == nullptr) throw BadSymbol(std::string(cause));
  if (first_fault_->empty()) *first_fault_ = cause;
  return alphabet_->size() + 1;
}

uint32_t SymbolCoder::RefuseSymbol(std::string_view symbol) const {
  if (IsBinary(symbol)) throw BadSymbol("a NUL byte: this is neither text nor a chunk file");
  const bool needs_cause = first_fault_ == nullptr || first_fault_->empty();
  return Refuse(needs_cause ? Explain(symbol) : "");
}

std::string_view SymbolCoder::Unquoted(std::string_view symbol) const {
  const bool is_cell =
      formats::IsQuoted(symbol) && !has_classes_ && alphabet_->Find(symbol) == Alphabet::kAbsent;
  return is_cell ? symbol.substr(1, symbol.size() - 2) : symbol;
}

bool SymbolCoder::IsStandIn(uint32_t value) const {
  return value >= alphabet_->size() || (has_classes_ && formats::IsWordClass((*alphabet_)[value]));
}

std::string SymbolCoder::Explain(std::string_view symbol) const {
  const auto is_known = [this](char letter) { return FindLetter(letter) != Alphabet::kAbsent; };
  const bool is_run = is_letters_ && !alphabet_->is_numbers() && symbol.size() > 1 &&
                      std::ranges::all_of(symbol, is_known);
  if (symbol.size() > formats::kMaxNameBytes) {
    return fmt::format("{} is longer than {} bytes; {}", formats::Quote(symbol),
                       formats::kMaxNameBytes, kSeparateHint);
  }
  if (is_run || symbol.substr(1).find_first_of(";|") != symbol.npos) {
    return fmt::format("unknown symbol {}; {}", formats::Quote(symbol), kSeparateHint);
  }
  return fmt::format("unknown symbol {}; the model has {}", formats::Quote(symbol),
                     ListSymbols(*alphabet_));
}

}  // namespace latent::hmm
