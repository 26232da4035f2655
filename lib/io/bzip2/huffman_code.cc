#include "lib/io/bzip2/huffman_code.h"

#include <algorithm>
#include <span>

namespace latent::io::bzip2 {

bool HuffmanCode::Read(BitReader& bits, size_t symbols) {
  // Each length is reached from the one before, in steps of one.
  size_t length = bits.Read(5);
  for (size_t symbol = 0; symbol < symbols; ++symbol) {
    for (;; length += bits.Read(1) == 0 ? 1 : -1) {
      if (length < 1 || length > kMaxBits) return false;
      if (bits.Read(1) == 0) break;
    }
    codes_[symbol] = {static_cast<uint16_t>(length), static_cast<uint16_t>(symbol)};
  }
  size_ = symbols;
  std::ranges::stable_sort(std::span(codes_).first(size_), {}, &Entry::length);

  constexpr uint32_t kPatterns = 1 << kMaxBits;
  short_codes_.fill({});
  uint32_t pattern = 0;
  for (size_t i = 0; i < size_; ++i) {
    patterns_[i] = pattern;
    pattern += kPatterns >> codes_[i].length;
    if (pattern > kPatterns) return false;
    if (codes_[i].length > kShortBits) continue;
    std::fill_n(&short_codes_[patterns_[i] >> (kMaxBits - kShortBits)],
                1 << (kShortBits - codes_[i].length), codes_[i]);
  }
  return pattern == kPatterns;
}

HuffmanCode::Entry HuffmanCode::LongCode(uint32_t pattern) const {
  const std::span patterns = std::span(patterns_).first(size_);
  return codes_[std::ranges::upper_bound(patterns, pattern) - patterns.begin() - 1];
}

}  // namespace latent::io::bzip2
