// The part of a text input that a scanner is working on. It is small however long the lines are.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "lib/data/shard.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/io/input.h"

namespace latent::hmm {

class TextWindow {
 public:
  // `input` is already decoded as text, and outlives it.
  explicit TextWindow(io::Input& input);

  // What has been read but not scanned. The scanner takes from its front.
  std::string_view& text() { return text_; }

  // False if Refill would wait for another process.
  bool Ready() { return input_->Ready(); }

  // Whether the unscanned text, which Refill keeps, is too long for a name.
  bool IsOverlong() const;

  // Reads more after the unscanned text, and returns false if nothing is left. At the end of the
  // file, unscanned text gets the line end that it lacks.
  bool Refill();

  // Just after the first Refill: from now on, this part of the text is all of it.
  void KeepOnly(data::Interval part);

  // For a scanner that needs more of a sequence: refills, or says why reading stops.
  // An overlong symbol is refused, so the sink must have room.
  std::optional<SequenceSource::Stop> Continue(const SymbolCoder& coder, SymbolSink& sink,
                                               bool may_wait);

 private:
  io::Input* input_;
  std::vector<char> buffer_;
  std::string_view text_;
  uint64_t unread_ = UINT64_MAX;  // The most that is left to read.
};

}  // namespace latent::hmm
