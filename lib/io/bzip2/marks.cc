#include "lib/io/bzip2/marks.h"

#include <algorithm>
#include <array>

#include "lib/io/bzip2/bit_reader.h"

namespace latent::io::bzip2 {
namespace {

std::optional<Mark> MarkAt(std::string_view bytes, size_t bit) {
  if (bit + kMarkBits > 8 * bytes.size()) return std::nullopt;
  const uint64_t bits = BitReader(bytes, bit).Read(kMarkBits);
  if (bits != kBlockMark && bits != kEndMark) return std::nullopt;
  return Mark{bit, bits == kEndMark};
}

// The search looks at two bytes in every four. Wherever a mark starts, it covers the next such
// pair, which then has one of a few values.
constexpr size_t kStride = 4;

constexpr std::array<uint64_t, (1 << 16) / 64> PairsInMarks() {
  std::array<uint64_t, (1 << 16) / 64> pairs{};
  for (const uint64_t mark : {kBlockMark, kEndMark}) {
    for (size_t bit = 0; bit < 8 * kStride; ++bit) {
      const uint64_t pair = mark >> (kMarkBits - 16 - bit) & 0xFFFF;
      pairs[pair / 64] |= uint64_t{1} << pair % 64;
    }
  }
  return pairs;
}

}  // namespace

std::optional<Mark> FindMark(std::string_view bytes, size_t from_bit) {
  static constexpr auto kPairs = PairsInMarks();
  for (size_t at = (from_bit + 7) / 8; at + 2 <= bytes.size(); at += kStride) {
    const size_t pair = static_cast<uint8_t>(bytes[at]) << 8 | static_cast<uint8_t>(bytes[at + 1]);
    if ((kPairs[pair / 64] >> pair % 64 & 1) == 0) continue;
    const size_t first = 8 * at - std::min(8 * at - from_bit, 8 * kStride - 1);
    for (size_t bit = first; bit <= 8 * at; ++bit) {
      if (const auto mark = MarkAt(bytes, bit)) return mark;
    }
  }
  return std::nullopt;
}

std::optional<Mark> FirstMark(std::string_view bytes, size_t byte) {
  const auto mark = MarkAt(bytes, 8 * byte + kHeaderBits);
  const bool has_header =
      mark && bytes.substr(byte, 3) == "BZh" && bytes[byte + 3] >= '1' && bytes[byte + 3] <= '9';
  return has_header ? mark : std::nullopt;
}

uint32_t Checksum(std::string_view bytes, size_t bit) {
  return BitReader(bytes, bit + kMarkBits).Read(kChecksumBits);
}

}  // namespace latent::io::bzip2
