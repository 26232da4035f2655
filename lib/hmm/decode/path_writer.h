// Stands between a decoder and its writer, and deals with the sequences that no path can produce.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/hmm/sequences/sequence.h"
#include "lib/data/error_counter.h"
#include "lib/data/observer.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/hmm/viterbi/scores.h"
#include "lib/hmm/viterbi/spooled_stack.h"

namespace latent::hmm {

// Takes either Write, or Begin, any number of Appends and End, for each sequence.
class PathWriter {
 public:
  static constexpr size_t kBytesInMemory = 1 << 20;  // The most that held states take.

  PathWriter(const SequenceReader& reader, formats::SequenceWriter& writer,
             const DecodeOptions& options)
      : reader_(reader), writer_(writer), options_(options), held_(options.temp_dir) {}

  // A whole sequence that is known to be possible.
  void Write(const formats::SequenceName& name, std::span<const State> path,
             const formats::SequenceScores& scores);

  void Begin(const formats::SequenceName& name);

  // If sequences may be skipped, the states are held back until End.
  void Append(std::span<const State> states);

  // No path produces the symbol at `index`. Throws a DataError, or else skips the sequence, which
  // still needs its End.
  void Reject(std::string_view file, uint64_t index, bool is_bad_symbol);
  bool is_rejected() const { return is_rejected_; }

  // The scores of a sequence that was rejected become impossible.
  void End(uint64_t length, formats::SequenceScores scores);

  uint64_t symbols() const { return symbols_; }  // Of the sequences that have ended.

  // Warns of skipped sequences, and throws if they were too many.
  void Report(data::Observer& observer) const;

 private:
  void WriteHeldStates();

  const SequenceReader& reader_;
  formats::SequenceWriter& writer_;
  const DecodeOptions& options_;
  formats::SequenceName name_;
  SpooledStack held_;
  bool is_rejected_ = false;
  data::ErrorCounter skipped_;
  uint64_t sequences_ = 0;
  uint64_t symbols_ = 0;
};

}  // namespace latent::hmm
