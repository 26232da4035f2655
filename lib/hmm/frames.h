// A view of consecutive observations. A frame is one symbol, or a row of doubles.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "formats/bytes.h"
#include "lib/hmm/states.h"

namespace latent::hmm {

// Frames are stored and moved as words, so only their emission need know what they hold. A double
// takes two words, and is read with memcpy.
using Word = uint32_t;
inline constexpr size_t kWordsPerValue = sizeof(double) / sizeof(Word);

// What progress counts.
constexpr std::string_view UnitOf(size_t width) { return width == 1 ? "symbols" : "rows"; }

// The frames that are read at a time: enough to be worth a thread, and few enough to stay in a
// cache.
constexpr size_t BatchFrames(size_t width) {
  return std::clamp<size_t>((256 << 10) / width, 256, 64 << 10);
}

class Frames {
 public:
  Frames() = default;
  template <std::convertible_to<std::span<const Symbol>> Symbols>
  Frames(const Symbols& symbols) : Frames(symbols, 1) {}  // NOLINT(google-explicit-constructor)
  Frames(std::span<const Word> words, size_t width)
      : Frames(words.data(), width == 1 ? words.size() : words.size() / width, width) {}
  static Frames OfValues(std::span<const double> values, size_t columns) {
    return {formats::AsArray<Word>(formats::AsBytes(values)), columns * kWordsPerValue};
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  size_t width() const { return width_; }  // In words.
  size_t columns() const { return width_ / kWordsPerValue; }

  // If the frames are symbols, these are those.
  std::span<const Word> words() const { return {words_, size_ * width_}; }
  std::string_view bytes() const { return formats::AsBytes(words()); }
  double Value(size_t frame, size_t column) const {
    double value = 0;
    std::memcpy(&value, words_ + frame * width_ + column * kWordsPerValue, sizeof(value));
    return value;
  }

  Frames subspan(size_t start, size_t count) const {
    return {words_ + start * width_, count, width_};
  }
  Frames subspan(size_t start) const { return subspan(start, size_ - start); }
  Frames first(size_t count) const { return subspan(0, count); }
  Frames last(size_t count) const { return subspan(size_ - count); }
  // Copies the frames that have these numbers.
  Frames Gather(std::span<const Symbol> numbers, std::vector<Word>& buffer) const {
    buffer.clear();
    for (const Symbol number : numbers)
      buffer.insert(buffer.end(), words_ + number * width_, words_ + (number + 1) * width_);
    return {buffer, width_};
  }

 private:
  Frames(const Word* words, size_t size, size_t width)
      : words_(words), size_(size), width_(width) {}

  const Word* words_ = nullptr;
  size_t size_ = 0;
  size_t width_ = 1;
};

}  // namespace latent::hmm
