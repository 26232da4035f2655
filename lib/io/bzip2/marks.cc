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

// For each value of the byte `distance` after a mark's first, the bits at which the mark may start.
constexpr std::array<uint8_t, 256> PossibleShifts(int distance) {
  std::array<uint8_t, 256> shifts{};
  for (const uint64_t mark : {kBlockMark, kEndMark}) {
    for (int shift = 0; shift < 8; ++shift) {
      shifts[mark >> (40 - 8 * distance + shift) & 0xFF] |= 1 << shift;
    }
  }
  return shifts;
}

}  // namespace

std::optional<Mark> FindMark(std::string_view bytes, size_t from_bit) {
  static constexpr std::array<uint8_t, 256> kBySecondByte = PossibleShifts(1);
  static constexpr std::array<uint8_t, 256> kByThirdByte = PossibleShifts(2);
  for (size_t at = from_bit / 8; at + kMarkBits / 8 <= bytes.size(); ++at) {
    const uint8_t shifts = kBySecondByte[static_cast<uint8_t>(bytes[at + 1])] &
                           kByThirdByte[static_cast<uint8_t>(bytes[at + 2])];
    if (shifts == 0) continue;
    for (size_t bit = std::max(8 * at, from_bit); bit < 8 * at + 8; ++bit) {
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
