#include "lib/io/bzip2/block.h"

#include <libdeflate.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "lib/io/bzip2/marks.h"
#include "lib/io/bzip2/runs.h"
#include "lib/io/codec.h"

namespace latent::io::bzip2 {
namespace {

using Buffer = std::array<char, 16 << 10>;

// Reverses the bits of each byte.
uint32_t Mirror(uint32_t word) {
  constexpr uint32_t kEachByte = 0x01010101;
  word = (word & 0x55 * kEachByte) << 1 | (word >> 1 & 0x55 * kEachByte);
  word = (word & 0x33 * kEachByte) << 2 | (word >> 2 & 0x33 * kEachByte);
  return (word & 0x0F * kEachByte) << 4 | (word >> 4 & 0x0F * kEachByte);
}

// bzip2's CRC is gzip's in a mirror, and for that one there is fast code.
uint32_t ChecksumOfContents(std::string_view text) {
  std::array<uint32_t, sizeof(Buffer) / sizeof(uint32_t)> words{};
  RunExpander contents(text);
  uint32_t checksum = 0;
  while (const size_t size = contents.Read({reinterpret_cast<char*>(words.data()), sizeof words})) {
    for (uint32_t& word : words) word = Mirror(word);
    checksum = libdeflate_crc32(checksum, words.data(), size);
  }
  return __builtin_bswap32(Mirror(checksum));
}

// A header, and then `count` bytes' worth of bits from `bit` on.
std::string OpenStream(std::string_view bytes, size_t bit, size_t count) {
  std::string stream = "BZh9";
  stream.resize(stream.size() + count);
  char* out = stream.data() + kHeaderBits / 8;
  const auto* in = reinterpret_cast<const uint8_t*>(bytes.data()) + bit / 8;
  const size_t shift = bit % 8;
  for (size_t i = 0; i + 1 < count; ++i) out[i] = in[i] << shift | in[i + 1] >> (8 - shift);
  if (count > 0) out[count - 1] = BitReader(bytes, bit + 8 * (count - 1)).Read(8);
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
    append(BitReader(bytes, end_bit - odd).Read(odd), odd);
  append(kEndMark, kMarkBits);
  append(Checksum(bytes, begin_bit), kChecksumBits);
  return stream;
}

enum class Outcome { kWhole, kCutShort, kCorrupt };

Outcome DecodeWithLibrary(std::string_view stream, std::string& text) try {
  const std::unique_ptr<Codec> codec = MakeDecompressor(Compression::kBzip2);
  RunCollapser collapser(text);
  for (Buffer buffer;;) {
    std::span<char> room = buffer;
    const bool ended = codec->Step(stream, room, false);
    collapser.Append({buffer.data(), room.data()});
    if (ended) return stream.empty() ? Outcome::kWhole : Outcome::kCorrupt;
    if (!room.empty()) return Outcome::kCutShort;
  }
} catch (const CodecError&) {
  return Outcome::kCorrupt;
}

}  // namespace

bool BlockDecoder::Decode(std::string_view bytes, size_t begin_bit, size_t end_bit,
                          std::string& text) {
  return DecodeWithoutLibrary(bytes, begin_bit, end_bit, text) ||
         DecodeWithLibrary(WrapBlock(bytes, begin_bit, end_bit), text) == Outcome::kWhole;
}

bool BlockDecoder::DecodeWithoutLibrary(std::string_view bytes, size_t begin_bit, size_t end_bit,
                                        std::string& text) {
  BitReader bits(bytes, begin_bit + kMarkBits + kChecksumBits);
  if (!ReadBwtBlock(bits, block_) || bits.bit() != end_bit) return false;
  inverse_.Invert(block_, text);
  return ChecksumOfContents(text) == Checksum(bytes, begin_bit);
}

bool IsPrefix(std::string_view bytes, size_t begin_bit) {
  std::string text;
  const size_t whole_bytes = (8 * bytes.size() - begin_bit) / 8;
  return DecodeWithLibrary(OpenStream(bytes, begin_bit, whole_bytes), text) == Outcome::kCutShort;
}

}  // namespace latent::io::bzip2
