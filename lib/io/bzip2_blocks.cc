#include "lib/io/bzip2_blocks.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "lib/io/codec.h"

namespace latent::io {
namespace {

constexpr uint64_t kBlockMark = 0x314159265359;
constexpr uint64_t kEndMark = 0x177245385090;

// Up to 56 bits.
uint64_t ReadBits(std::string_view bytes, size_t bit, size_t count) {
  uint64_t window = 0;
  for (size_t at = bit / 8; at < bit / 8 + 8; ++at) {
    window = window << 8 | (at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : 0);
  }
  return window << bit % 8 >> (64 - count);
}

std::optional<Bzip2Mark> MarkAt(std::string_view bytes, size_t bit) {
  if (bit + kBzip2MarkBits > 8 * bytes.size()) return std::nullopt;
  const uint64_t bits = ReadBits(bytes, bit, kBzip2MarkBits);
  if (bits != kBlockMark && bits != kEndMark) return std::nullopt;
  return Bzip2Mark{bit, bits == kEndMark};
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

// A header, and then `count` bytes' worth of bits from `bit` on.
std::string OpenStream(std::string_view bytes, size_t bit, size_t count) {
  std::string stream = "BZh9";
  stream.resize(stream.size() + count);
  char* out = stream.data() + kBzip2HeaderBits / 8;
  const auto* in = reinterpret_cast<const uint8_t*>(bytes.data()) + bit / 8;
  const size_t shift = bit % 8;
  for (size_t i = 0; i + 1 < count; ++i) out[i] = in[i] << shift | in[i + 1] >> (8 - shift);
  if (count > 0) out[count - 1] = ReadBits(bytes, bit + 8 * (count - 1), 8);
  return stream;
}

// A stream of this one block, whose checksum is therefore the stream's too.
std::string WrapBlock(std::string_view bytes, size_t begin_bit, size_t end_bit) {
  std::string stream = OpenStream(bytes, begin_bit, (end_bit - begin_bit) / 8);
  size_t written = 0;
  const auto append = [&](uint64_t bits, size_t count) {
    for (; count > 0; --count, ++written) {
      if (written % 8 == 0) stream += '\0';
      stream.back() |= (bits >> (count - 1) & 1) << (7 - written % 8);
    }
  };
  if (const size_t odd = (end_bit - begin_bit) % 8)
    append(ReadBits(bytes, end_bit - odd, odd), odd);
  append(kEndMark, kBzip2MarkBits);
  append(Bzip2Checksum(bytes, begin_bit), kBzip2ChecksumBits);
  return stream;
}

enum class Outcome { kWhole, kCutShort, kCorrupt };

// A block holds 900 kB, but up to 46 MB if it has long runs of one byte.
Outcome Decode(std::string_view stream, RunBuffer& contents) try {
  constexpr size_t kUsualBlock = 1 << 20;
  const std::unique_ptr<Codec> codec = MakeDecompressor(Compression::kBzip2);
  bool ended = false;
  const auto fills = [&](std::string& part) {
    part.resize(kUsualBlock);
    std::span<char> room = part;
    ended = codec->Step(stream, room, false);
    part.resize(part.size() - room.size());
    return !ended && room.empty();
  };

  if (std::string& first = contents.Restart(); fills(first)) {
    std::string part = std::exchange(first, {});
    contents.AppendCollapsingRuns(part);
    for (bool more = true; more; contents.AppendCollapsingRuns(part)) more = fills(part);
  }
  if (!ended) return Outcome::kCutShort;
  return stream.empty() ? Outcome::kWhole : Outcome::kCorrupt;
} catch (const CodecError&) {
  return Outcome::kCorrupt;
}

}  // namespace

std::optional<Bzip2Mark> FindBzip2Mark(std::string_view bytes, size_t from_bit) {
  static constexpr std::array<uint8_t, 256> kBySecondByte = PossibleShifts(1);
  static constexpr std::array<uint8_t, 256> kByThirdByte = PossibleShifts(2);
  for (size_t at = from_bit / 8; at + kBzip2MarkBits / 8 <= bytes.size(); ++at) {
    const uint8_t shifts = kBySecondByte[static_cast<uint8_t>(bytes[at + 1])] &
                           kByThirdByte[static_cast<uint8_t>(bytes[at + 2])];
    if (shifts == 0) continue;
    for (size_t bit = std::max(8 * at, from_bit); bit < 8 * at + 8; ++bit) {
      if (const auto mark = MarkAt(bytes, bit)) return mark;
    }
  }
  return std::nullopt;
}

std::optional<Bzip2Mark> FirstBzip2Mark(std::string_view bytes, size_t byte) {
  const auto mark = MarkAt(bytes, 8 * byte + kBzip2HeaderBits);
  const bool has_header =
      mark && bytes.substr(byte, 3) == "BZh" && bytes[byte + 3] >= '1' && bytes[byte + 3] <= '9';
  return has_header ? mark : std::nullopt;
}

uint32_t Bzip2Checksum(std::string_view bytes, size_t bit) {
  return ReadBits(bytes, bit + kBzip2MarkBits, kBzip2ChecksumBits);
}

bool DecodeBzip2Block(std::string_view bytes, size_t begin_bit, size_t end_bit,
                      RunBuffer& contents) {
  return Decode(WrapBlock(bytes, begin_bit, end_bit), contents) == Outcome::kWhole;
}

bool IsBzip2Prefix(std::string_view bytes, size_t begin_bit) {
  RunBuffer contents;
  const size_t whole_bytes = (8 * bytes.size() - begin_bit) / 8;
  return Decode(OpenStream(bytes, begin_bit, whole_bytes), contents) == Outcome::kCutShort;
}

}  // namespace latent::io
