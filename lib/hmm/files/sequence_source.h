// One file of sequences, whatever its format, as SequenceReader sees it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "formats/bytes.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/data_error.h"
#include "lib/data/folder.h"
#include "lib/hmm/files/input/symbol_coder.h"
#include "lib/io/input.h"

namespace latent::hmm {

// A record that cannot be read. Its source can go on with the next.
class BadRecord : public data::DataError {
 public:
  explicit BadRecord(const DataError& error) : DataError(error) {}
};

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
  void EndSequence() {
    if (wants_spellings()) Spell("");
  }
  void Flush() {
    if (!spelt_.empty()) spellings_(spelt_);
    spelt_.clear();
  }

 private:
  void Spell(std::string_view spelling) {
    constexpr size_t kBufferSize = 64 << 10;
    (spelt_ += spelling) += '\n';
    if (spelt_.size() >= kBufferSize) Flush();
  }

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

  // In place of ReadSymbols: passes over some text, which it copies, for another thread to read. It
  // has at most `capacity` symbols, and opens inside the current sequence.
  struct Stretch {
    std::shared_ptr<SequenceSource> source;  // Reads the copy. Null if there is no such text.
    bool ends_sequence = false;
  };
  // If the stretch leaves a sequence open, `name` becomes that one's.
  virtual Stretch SplitOff(size_t /*capacity*/, std::string& /*copy*/,
                           formats::SequenceName& /*name*/) {
    return {};
  }
};

// The input and the coder outlive a source. A file's name is the stem of its sequences' names, and
// a fault in the file is a FormatError.
std::unique_ptr<SequenceSource> OpenChunkSource(const data::InputFile& file, io::Input& input,
                                                const SymbolCoder& coder);
std::unique_ptr<SequenceSource> OpenRecordSource(const data::InputFile& file,
                                                 const SymbolCoder& coder, io::Context& context);

// The first sequences of a shard, if their lines are counted from its start.
struct UncountedLines {
  std::string stand_in;  // For the stem of their names.
  std::string stem;
  std::function<uint64_t()> lines_before;
};

// Tells which form of text the input has. The source is null if the shard has none of its
// sequences. Sets `uncounted` if the source has such sequences.
std::unique_ptr<SequenceSource> OpenTextSource(const data::InputFile& file, io::Input& input,
                                               const SymbolCoder& coder, UncountedLines& uncounted);

}  // namespace latent::hmm
