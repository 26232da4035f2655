// Hands out sequences that are in memory already.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "lib/hmm/batch_source.h"
#include "lib/hmm/states.h"

namespace latent::hmm {

// The sequences outlive the source. They are called "sequences:1", "sequences:2" and so on. One
// that a decoder rejects is a std::domain_error, whose message counts from 0.
class MemorySource : public BatchSource {
 public:
  static constexpr const char* kInput = "sequences";

  using Sequences = std::vector<Frames>;

  explicit MemorySource(Sequences sequences) : sequences_(std::move(sequences)) {}
  explicit MemorySource(std::span<const std::vector<Symbol>> sequences)
      : sequences_(sequences.begin(), sequences.end()) {}

  bool Next(SequenceBatch& batch, size_t capacity) override {
    batch.Clear();
    batch.input = kInput;
    while (ended_ < sequences_.size() && capacity > 0 && batch.HasRoomForPiece()) {
      const Frames rest = sequences_[ended_].subspan(taken_);
      const size_t size = std::min(rest.size(), capacity);
      const bool ends = size == rest.size();
      batch.pieces.push_back({{kInput, ended_ + 1}, size, taken_ == 0, ends});
      const std::span<const Word> words = rest.first(size).words();
      batch.values.insert(batch.values.end(), words.begin(), words.end());
      batch.width = rest.width();
      capacity -= size;
      taken_ = ends ? 0 : taken_ + size;
      ended_ += ends ? 1 : 0;
      batch.fraction = static_cast<double>(ended_) / sequences_.size();
    }
    return !batch.pieces.empty();
  }

  void Reject(const SymbolPlace& place, bool /*is_bad_symbol*/) override {
    throw std::domain_error(fmt::format(
        "sequence {}, index {}: no path through the model produces this {} here",
        place.name.line - 1, place.index, sequences_[0].width() == 1 ? "symbol" : "value"));
  }

 private:
  Sequences sequences_;
  size_t ended_ = 0;
  size_t taken_ = 0;  // Of the sequence after those that have ended.
};

}  // namespace latent::hmm
