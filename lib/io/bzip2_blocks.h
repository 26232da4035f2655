// Finds the blocks of bzip2 data and decodes them one by one, so that threads can share a stream.
//
// A stream is a header, blocks, and an end. The blocks and the end each open with a mark of 48
// bits and a checksum of 32, at any bit. A mark can also occur by chance inside a block, so only
// decoding proves a boundary. Bits count from the highest of the first byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/io/run_buffer.h"

namespace latent::io {

inline constexpr size_t kBzip2HeaderBits = 32;
inline constexpr size_t kBzip2MarkBits = 48;
inline constexpr size_t kBzip2ChecksumBits = 32;

struct Bzip2Mark {
  size_t bit;
  bool ends_stream;

  bool operator==(const Bzip2Mark&) const = default;
};

// The first whole mark that starts at `from_bit` or later.
std::optional<Bzip2Mark> FindBzip2Mark(std::string_view bytes, size_t from_bit);

// The mark that follows a stream's header, if `bytes` has both from `byte` on.
std::optional<Bzip2Mark> FirstBzip2Mark(std::string_view bytes, size_t byte);

// The checksum after the mark at `bit`. Bits past the end count as zeros.
uint32_t Bzip2Checksum(std::string_view bytes, size_t bit);

// Replaces `contents` with those of the block from one mark up to the next. Returns false unless
// those bits are one sound block.
bool DecodeBzip2Block(std::string_view bytes, size_t begin_bit, size_t end_bit,
                      RunBuffer& contents);

// Whether the bits from a block's mark on could be the start of sound data.
bool IsBzip2Prefix(std::string_view bytes, size_t begin_bit);

}  // namespace latent::io
