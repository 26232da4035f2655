// Finds the blocks of bzip2 data, so that threads can share a stream.
//
// A stream is a header, blocks, and an end. The blocks and the end each open with a mark of 48
// bits and a checksum of 32, at any bit. A mark can also occur by chance inside a block, so only
// decoding proves a boundary. Bits count from the highest of the first byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <string_view>

namespace latent::io::bzip2 {

inline constexpr uint64_t kBlockMark = 0x314159265359;
inline constexpr uint64_t kEndMark = 0x177245385090;
inline constexpr size_t kHeaderBits = 32;
inline constexpr size_t kMarkBits = 48;
inline constexpr size_t kChecksumBits = 32;

struct Mark {
  size_t bit;
  bool ends_stream;

  bool operator==(const Mark&) const = default;
};

// The first whole mark that starts at `from_bit` or later.
std::optional<Mark> FindMark(std::string_view bytes, size_t from_bit);

// The mark that follows a stream's header, if `bytes` has both from `byte` on.
std::optional<Mark> FirstMark(std::string_view bytes, size_t byte);

// The checksum after the mark at `bit`. Bits past the end count as zeros.
uint32_t Checksum(std::string_view bytes, size_t bit);

}  // namespace latent::io::bzip2
