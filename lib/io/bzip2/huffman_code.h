// One of the Huffman codes of a bzip2 block.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "lib/io/bzip2/bit_reader.h"

namespace latent::io::bzip2 {

class HuffmanCode {
 public:
  static constexpr size_t kMaxSymbols = 258;
  static constexpr size_t kSymbolsPerRefill = 5;

  // Reads the length of each symbol's code. Returns false unless they use every pattern of bits.
  bool Read(BitReader& bits, size_t symbols);

  // Call bits.Refill() before every kSymbolsPerRefill of these.
  uint32_t Decode(BitReader& bits) const {
    Entry entry = short_codes_[bits.Peek(kShortBits)];
    if (entry.length > 0) [[likely]] {
      bits.Skip(entry.length);
    } else {
      bits.Refill();
      entry = LongCode(bits.Peek(kMaxBits));
      bits.Skip(entry.length);
      bits.Refill();
    }
    return entry.symbol;
  }

 private:
  static constexpr size_t kShortBits = BitReader::kWindowBits / kSymbolsPerRefill;
  static constexpr size_t kMaxBits = 20;

  struct Entry {
    uint16_t length;
    uint16_t symbol;
  };

  Entry LongCode(uint32_t pattern) const;

  std::array<Entry, 1 << kShortBits> short_codes_;  // The length is 0 where a long one begins.
  // All the codes in order, and the lowest pattern of kMaxBits that opens with each.
  std::array<Entry, kMaxSymbols> codes_;
  std::array<uint32_t, kMaxSymbols> patterns_;
  size_t size_ = 0;
};

}  // namespace latent::io::bzip2
