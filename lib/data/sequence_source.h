// One file of sequences, whatever its format, as SequenceReader sees it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "formats/alphabet.h"
#include "formats/sequence.h"
#include "lib/data/data_error.h"

namespace latent::data {

// An error at a symbol of a sequence in `file`. `index` counts from 0, and the message from 1.
DataError SequenceError(std::string_view file, const formats::SequenceName& name, uint64_t index,
                        std::string_view cause);

// Turns symbols into values. The alphabet outlives it.
class SymbolCoder {
 public:
  // A symbol that the model's alphabet lacks has no value.
  static SymbolCoder Fixed(const formats::Alphabet& alphabet) { return {alphabet, nullptr}; }
  // Each new symbol is added.
  static SymbolCoder Growing(formats::Alphabet& alphabet) { return {alphabet, &alphabet}; }

  // The value, or Alphabet::kAbsent.
  uint32_t Encode(std::string_view symbol) const {
    const uint32_t value = alphabet_->Find(symbol);
    return value == formats::Alphabet::kAbsent ? Learn(symbol) : value;
  }

  // Why `symbol` has no value.
  std::string Explain(std::string_view symbol) const;

 private:
  SymbolCoder(const formats::Alphabet& alphabet, formats::Alphabet* growing)
      : alphabet_(&alphabet), growing_(growing) {}

  uint32_t Learn(std::string_view symbol) const;

  const formats::Alphabet* alphabet_;
  formats::Alphabet* growing_;
};

class SequenceSource {
 public:
  virtual ~SequenceSource() = default;

  // Whether the next call of NextSequence would wait for another process.
  virtual bool WouldWait() = 0;

  // Moves to the next sequence and sets its name, or returns false at the end of the file.
  virtual bool NextSequence(formats::SequenceName& name) = 0;

  enum class Stop { kFull, kSequenceEnd, kWouldWait };

  // Appends values of the current sequence until there are `capacity`, or it ends, or it would
  // have to wait without `may_wait`. A bad symbol is a BadSymbol, thrown after those before it
  // have been appended.
  virtual Stop ReadValues(std::vector<uint32_t>& values, size_t capacity, bool may_wait) = 0;

  class BadSymbol : public std::runtime_error {
   public:
    using std::runtime_error::runtime_error;
  };
};

}  // namespace latent::data
