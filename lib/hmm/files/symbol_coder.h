// Turns symbols into values, and decides what becomes of those that a model lacks.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/symbol_scanner.h"

namespace latent::hmm {

// Its message is only the cause. SequenceReader adds the place.
class BadSymbol : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The alphabet outlives it.
class SymbolCoder {
 public:
  // For a model's alphabet. If that has word classes, they stand in for the symbols that it lacks.
  static SymbolCoder Fixed(const formats::Alphabet& alphabet);
  // Each new symbol is added.
  static SymbolCoder Growing(formats::Alphabet& alphabet);

  // These apply to a fixed alphabet. A missing symbol has the value size(), a bad one size() + 1.
  void ReadUnknownAsMissing() { unknown_is_missing_ = !grows(); }
  // `first_fault` outlives it and its copies, and gets what the first one would have thrown.
  void MarkBadSymbols(std::string& first_fault) { first_fault_ = grows() ? nullptr : &first_fault; }

  const formats::Alphabet& alphabet() const { return *alphabet_; }
  bool grows() const { return growing_ != nullptr; }
  formats::Separators separators() const { return separators_; }
  // Whether the model's symbols can open as a FASTA header does.
  bool has_fasta_marks() const { return has_fasta_marks_; }

  // The value, or Alphabet::kAbsent.
  uint32_t Find(std::string_view symbol) const;
  // The same for what may be a letter of FASTA: for a model of single characters its case does not
  // matter, and for one of nucleotides N is missing.
  uint32_t FindLetter(char letter) const;

  // The value of a bad symbol if those are marked. Otherwise they throw a BadSymbol.
  uint32_t Refuse(std::string_view cause) const;
  uint32_t RefuseSymbol(std::string_view symbol) const;

  uint32_t Encode(std::string_view symbol) const {
    const uint32_t value = Find(symbol);
    return value == formats::Alphabet::kAbsent ? RefuseSymbol(symbol) : value;
  }

  // Without the quotes of a spreadsheet, unless the model may have a use for them.
  std::string_view Unquoted(std::string_view symbol) const;

  // Whether the value says that the model lacks the symbol.
  bool IsStandIn(uint32_t value) const;

 private:
  explicit SymbolCoder(const formats::Alphabet& alphabet) : alphabet_(&alphabet) {}

  uint32_t FindInEitherCase(char letter) const;
  std::string Explain(std::string_view symbol) const;

  const formats::Alphabet* alphabet_;
  formats::Alphabet* growing_ = nullptr;
  formats::Separators separators_;
  bool has_classes_ = false;
  bool has_fasta_marks_ = false;
  bool is_letters_ = false;
  bool is_nucleotides_ = false;
  bool unknown_is_missing_ = false;
  std::string* first_fault_ = nullptr;  // Null unless bad symbols are marked.
};

}  // namespace latent::hmm
