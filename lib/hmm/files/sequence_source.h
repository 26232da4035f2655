// One file of sequences, whatever its format, as SequenceReader sees it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "formats/bytes.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/data_error.h"
#include "lib/hmm/files/symbol_coder.h"

namespace latent::hmm {

struct SequenceBatch : formats::SequenceBlock {
  std::string file;
  std::optional<double> fraction;  // Of all the inputs, read so far.
  bool is_fasta = false;           // See SequenceSource::is_fasta.
};

// A record that cannot be read. Its source can go on with the next.
class BadRecord : public data::DataError {
 public:
  explicit BadRecord(const std::string& message) : DataError(std::runtime_error(message)) {}
};

// An error at a symbol of a sequence in `file`. `index` counts from 0, and the message from 1.
data::DataError SequenceError(std::string_view file, const formats::SequenceName& name,
                              uint64_t index, std::string_view cause);

// Where a source puts its symbols: their values, and their spellings if someone wants those.
class SymbolSink {
 public:
  // `spellings` may be empty. It gets an LF after each symbol, and another after each sequence.
  explicit SymbolSink(formats::ByteSink spellings) : spellings_(std::move(spellings)) {}

  bool wants_spellings() const { return spellings_ != nullptr; }
  bool is_full() const { return room_.empty(); }
  std::span<uint32_t> room() const { return room_; }

  void Put(uint32_t value, std::string_view spelling) {
    room_.front() = value;
    Advance(1);
    if (wants_spellings()) Spell(spelling);
  }

  // After writing straight into room(), which is only for when spellings are not wanted.
  void Advance(size_t count) { room_ = room_.subspan(count); }

  // For the reader.
  void Offer(std::span<uint32_t> room) { room_ = room; }
  void EndSequence();
  void Flush();

 private:
  void Spell(std::string_view spelling);

  std::span<uint32_t> room_;
  formats::ByteSink spellings_;
  std::string spelt_;
};

class SequenceSource {
 public:
  virtual ~SequenceSource() = default;

  // Whether the current sequence was read from FASTA, now or when it was packed.
  virtual bool is_fasta() const { return false; }

  // Whether the next call of NextSequence would wait for another process.
  virtual bool WouldWait() = 0;

  // Moves to the next sequence and sets its name, or returns false at the end of the file.
  virtual bool NextSequence(formats::SequenceName& name) = 0;

  enum class Stop { kFull, kSequenceEnd, kWouldWait };

  // Puts symbols of the current sequence until the sink is full, or the sequence ends, or it would
  // have to wait without `may_wait`. A BadSymbol is thrown after those before it have been put.
  virtual Stop ReadSymbols(SymbolSink& sink, bool may_wait) = 0;
};

}  // namespace latent::hmm
