// Where the engine gets its sequences: from files, or from its caller's memory.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/hmm/sequences/sequence.h"
#include "lib/data/data_error.h"
#include "lib/hmm/frames.h"

namespace latent::hmm {

// With an alphabet that cannot grow, a missing symbol has the value size(). A bad one, which the
// source wants to have rejected, has size() + 1.
struct SequenceBatch : formats::SequenceBlock {
  Frames frames() const { return {values, width}; }
  // Calls visit(piece, its frames), in order.
  template <class Visit>
  void ForEachPiece(const Visit& visit) const {
    Frames rest = frames();
    for (const formats::Piece& piece : pieces) {
      visit(piece, rest.first(piece.size));
      rest = rest.subspan(piece.size);
    }
  }

  size_t width = 1;                // The words of `values` that make a frame.
  std::string input;               // What messages call the input that the batch comes from.
  std::optional<double> fraction;  // Of all the inputs, read so far.

  // These are for BatchSource::NextUnparsed.
  std::string text;
  std::function<void(SequenceBatch&)> parse;  // If set, any thread calls it to fill the block.
  std::optional<formats::JobError> fault;     // Of the symbol after the last piece.
};

// The place of one symbol.
struct SymbolPlace {
  std::string input;
  formats::SequenceName name;
  uint64_t index;  // From 0. Messages count from 1.

  data::DataError Error(std::string_view cause, std::string remedy = "") const {
    const std::string message = fmt::format("position {}: {}", index + 1, cause);
    if (name.stem == input || (name.line > 0 && input.ends_with("/" + name.stem)))
      return {input, name.line, message, std::move(remedy)};
    return {input, fmt::format("sequence '{}', {}", name.Text(), message), std::move(remedy)};
  }
};

class BatchSource {
 public:
  virtual ~BatchSource() = default;

  // Fills `batch` with at most `capacity` frames, or returns false after the last.
  virtual bool Next(SequenceBatch& batch, size_t capacity) = 0;
  // The same, but it may leave the parsing to the caller, and then cannot count positions. So the
  // caller must Fail on a batch's fault.
  virtual bool NextUnparsed(SequenceBatch& batch, size_t capacity) { return Next(batch, capacity); }
  virtual void Fail(const SymbolPlace& place, const formats::JobError& fault) const {
    throw place.Error(fault.what(), fault.remedy());
  }
  // Whether Next might wait for another process.
  virtual bool WouldWait() { return false; }

  // A decoder calls Reject, maybe during a call of Next, at the first symbol of a sequence that no
  // path produces. Reject throws, unless the source skips: then the sequence gets no states.
  virtual void Reject(const SymbolPlace& place, bool is_bad_symbol) = 0;
  virtual bool skips() const { return false; }

  // After the last batch: reports what was skipped, or throws if that is too much.
  virtual void Conclude() {}
};

}  // namespace latent::hmm
