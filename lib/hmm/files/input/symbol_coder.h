// Turns symbols into values, and decides what becomes of those that a model lacks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "formats/hmm/alphabet.h"
#include "formats/remedy.h"
#include "lib/hmm/files/input/sequence_options.h"

namespace latent::hmm {

// The message has no place. SequenceReader adds that.
class BadSymbol : public formats::JobError {
 public:
  using JobError::JobError;
};

// SequenceBatch gives the values of missing and bad symbols. Threads may share a coder whose
// alphabet is fixed and whose options are the defaults.
class SymbolCoder {
 public:
  // For a model's alphabet. If that has word classes, they stand in for the symbols that it lacks.
  static SymbolCoder Fixed(const formats::Alphabet& alphabet);
  // Each new symbol is added. Either alphabet must outlive the coder.
  static SymbolCoder Growing(formats::Alphabet& alphabet);

  void SetOptions(SequenceOptions options) { options_ = std::move(options); }

  const SequenceOptions& options() const { return options_; }

  const formats::Alphabet& alphabet() const { return *alphabet_; }
  bool grows() const { return growing_ != nullptr; }
  bool marks_bad_symbols() const {
    return options_.errors.skips() && !grows() && !options_.is_for_training;
  }
  bool is_tagger() const { return is_tagger_; }
  // Whether every symbol that the model lacks is an error.
  bool is_strict() const { return !grows() && !is_tagger_ && !options_.unknown_is_missing; }
  // Whether the model's symbols are single characters, of which some are letters.
  bool is_letters() const { return is_letters_; }
  // Whether a symbol of the model opens as a FASTA header does.
  bool has_fasta_marks() const { return has_fasta_marks_; }
  // The kUsualSeparators that occur inside the model's symbols.
  std::string_view inner_separators() const { return inner_separators_; }
  bool has_wide_spaces() const { return has_wide_spaces_; }

  // Why the first symbol that was marked as bad is bad.
  const std::optional<BadSymbol>& first_fault() const { return first_fault_; }
  // Whether a symbol that the model lacks has been taken as missing.
  bool has_met_unknown() const { return has_met_unknown_; }

  // The value of a symbol that the model has, or that it takes as missing unasked; else kAbsent.
  uint32_t FindKnown(std::string_view symbol) const;
  // The value of any symbol that is not bad, or Alphabet::kAbsent. An empty one is an empty cell.
  uint32_t Find(std::string_view symbol) const;
  // The same for what may be a letter of FASTA, whose case matters only if the model has both.
  uint32_t FindLetter(char letter, bool is_fasta) const;

  // Whether a symbol or a name is valid in the encoding.
  bool IsText(std::string_view symbol) const;

  // The value of a bad symbol if those are marked. Otherwise these throw a BadSymbol.
  uint32_t Refuse(const BadSymbol& fault) const;
  uint32_t RefuseSymbol(std::string_view symbol, std::string_view remedy = "") const;

  uint32_t Encode(std::string_view symbol, std::string_view remedy = "") const {
    const uint32_t value = Find(symbol);
    return value == formats::Alphabet::kAbsent ? RefuseSymbol(symbol, remedy) : value;
  }

 private:
  explicit SymbolCoder(const formats::Alphabet& alphabet) : alphabet_(&alphabet) {}

  // What all spellings of a symbol share, such as 1.0 and 1, or the two forms of an accent.
  std::string PlainSpelling(std::string_view symbol) const;

  BadSymbol Explain(std::string_view symbol, std::string remedy) const;

  const formats::Alphabet* alphabet_;
  formats::Alphabet* growing_ = nullptr;
  // The model's whole numbers that are not spelt plainly, by their plain spelling. The value is
  // kAbsent if the model has two such spellings.
  std::unordered_map<std::string, uint32_t> other_spellings_;
  std::string inner_separators_;
  bool has_wide_spaces_ = false;
  bool has_fasta_marks_ = false;
  bool is_tagger_ = false;
  bool is_letters_ = false;
  bool has_bases_ = false;  // A, C and G, which makes N a missing base.
  bool is_bases_ = false;   // See AreBases. The other ambiguity codes are then missing too.
  bool is_numbers_ = false;

  SequenceOptions options_;
  mutable std::optional<BadSymbol> first_fault_;
  mutable bool has_met_unknown_ = false;
};

}  // namespace latent::hmm
