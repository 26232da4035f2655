#include "lib/io/bzip2/bwt_block.h"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "lib/io/bzip2/huffman_code.h"

namespace latent::io::bzip2 {
namespace {

constexpr size_t kMaxTextBytes = 900'000;
constexpr size_t kMaxCodes = 6;
constexpr size_t kSymbolsPerSelector = 50;

// Bytes, the most recently used first. Most are found among the first 16, which stay in registers.
class RecentBytes {
 public:
  // Works in `bytes`, which has room for 256.
  explicit RecentBytes(uint8_t* bytes) : bytes_(bytes) { Load(); }

  uint8_t MoveToFront(size_t index) {
    if (index >= 16) [[unlikely]] {
      const std::array<uint64_t, 2> words = {htole64(low_), htole64(high_)};
      std::memcpy(bytes_, words.data(), sizeof words);
      const uint8_t byte = bytes_[index];
      std::memmove(bytes_ + 1, bytes_, index);
      bytes_[0] = byte;
      Load();
      return byte;
    }
    const uint64_t in_high = -(index / 8);
    const auto byte = static_cast<uint8_t>(Blend(low_, high_, in_high) >> index % 8 * 8);
    const uint64_t up_to_it = (uint64_t{256} << index % 8 * 8) - 1;
    high_ = Blend(high_, high_ << 8 | low_ >> 56, up_to_it & in_high);
    low_ = Blend(low_, low_ << 8 | byte, up_to_it | in_high);
    return byte;
  }

 private:
  static uint64_t Blend(uint64_t old, uint64_t fresh, uint64_t mask) {
    return old ^ ((old ^ fresh) & mask);
  }

  void Load() {
    std::array<uint64_t, 2> words;
    std::memcpy(words.data(), bytes_, sizeof words);
    low_ = le64toh(words[0]);
    high_ = le64toh(words[1]);
  }

  uint8_t* bytes_;
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

// What a block says before its symbols.
struct Header {
  bool Read(BitReader& bits) {
    const uint64_t ranges = bits.Read(16);
    for (size_t range = 0; range < 16; ++range) {
      const uint64_t members = (ranges >> (15 - range) & 1) != 0 ? bits.Read(16) : 0;
      for (size_t i = 0; i < 16; ++i) {
        if ((members >> (15 - i) & 1) != 0) bytes[used_bytes++] = 16 * range + i;
      }
    }
    const size_t used_codes = bits.Read(3);
    if (used_bytes == 0 || used_codes < 2 || used_codes > kMaxCodes) return false;

    std::array<uint8_t, 256> order;
    std::iota(order.begin(), order.end(), 0);
    RecentBytes recent(order.data());
    selectors.resize(bits.Read(15));
    for (uint8_t& selector : selectors) {
      size_t index = 0;
      while (bits.Read(1) == 1) {
        if (++index == used_codes) return false;
      }
      selector = recent.MoveToFront(index);
    }
    return std::ranges::all_of(std::span(codes).first(used_codes),
                               [&](HuffmanCode& code) { return code.Read(bits, used_bytes + 2); });
  }

  std::array<uint8_t, 256> bytes{};
  size_t used_bytes = 0;
  std::vector<uint8_t> selectors;  // The code of each kSymbolsPerSelector symbols.
  std::array<HuffmanCode, kMaxCodes> codes;
};

// Symbols 0 and 1 are the digits 1 and 2 of how often the last byte repeats, the lowest first. The
// last symbol ends the block, and any other is a byte's place among the recent ones. Which kind
// comes next cannot be predicted, so both take the same steps.
bool ReadSymbols(BitReader& reader, Header& header, BwtBlock& text) {
  constexpr size_t kShortRun = 16;
  text.last_bytes.resize(kMaxTextBytes + kShortRun);
  text.counts.fill(0);
  char* const out = text.last_bytes.data();
  const size_t end_symbol = header.used_bytes + 1;
  BitReader bits = reader;  // A copy that no store can alias.
  RecentBytes recent(header.bytes.data());
  size_t size = 0;
  size_t digit = 0;
  for (const uint8_t selector : header.selectors) {
    const HuffmanCode& code = header.codes[selector];
#pragma GCC unroll 5
    for (size_t i = 0; i < kSymbolsPerSelector; ++i) {
      if (i % HuffmanCode::kSymbolsPerRefill == 0) bits.Refill();
      const size_t symbol = code.Decode(bits);
      if (symbol == end_symbol) {
        text.last_bytes.resize(size);
        reader = bits;
        return true;
      }
      const size_t if_digit = -static_cast<size_t>(symbol < 2);
      const uint8_t byte = recent.MoveToFront((symbol - 1) & ~if_digit);
      const size_t count = size_t{1} << ((digit + symbol) & if_digit);
      digit = (digit + 1) & if_digit;
      if (size + count > kMaxTextBytes) return false;
      std::memset(out + size, byte, kShortRun);
      if (count > kShortRun) [[unlikely]] {
        std::memset(out + size, byte, count);
      }
      size += count;
      text.counts[byte] += count;
    }
  }
  return false;
}

}  // namespace

bool ReadBwtBlock(BitReader& bits, BwtBlock& text) {
  const bool randomised = bits.Read(1) == 1;
  text.origin = bits.Read(24);
  Header header;
  return !randomised && header.Read(bits) && ReadSymbols(bits, header, text) &&
         text.origin < text.last_bytes.size();
}

}  // namespace latent::io::bzip2
