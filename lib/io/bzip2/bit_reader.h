// Reads the bits of bzip2 data, which count from the highest of the first byte.
#pragma once

#include <endian.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace latent::io::bzip2 {

// Bits past the end are zeros.
class BitReader {
 public:
  static constexpr size_t kWindowBits = 56;

  BitReader(std::string_view bytes, size_t bit) : bytes_(bytes), bit_(bit) {}

  size_t bit() const { return bit_; }

  // From 1 to kWindowBits.
  uint64_t Read(size_t count) {
    Refill();
    const uint64_t bits = Peek(count);
    Skip(count);
    return bits;
  }

  // The quick way: one Refill serves Peek and Skip for kWindowBits.
  void Refill() {
    const size_t byte = std::min(bit_ / 8, bytes_.size());
    uint64_t word = 0;
    if (bytes_.size() - byte >= sizeof word) [[likely]] {
      std::memcpy(&word, &bytes_[byte], sizeof word);
    } else {
      bytes_.copy(reinterpret_cast<char*>(&word), sizeof word, byte);
    }
    window_ = be64toh(word) << bit_ % 8;
  }
  uint64_t Peek(size_t count) const { return window_ >> (64 - count); }
  void Skip(size_t count) {
    window_ <<= count;
    bit_ += count;
  }

 private:
  std::string_view bytes_;
  size_t bit_;
  uint64_t window_ = 0;
};

}  // namespace latent::io::bzip2
