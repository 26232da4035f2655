// The first half of decoding a bzip2 block: from its bits to the Burrows-Wheeler transform.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "lib/io/bzip2/bit_reader.h"

namespace latent::io::bzip2 {

// A text whose rotations were sorted.
struct BwtBlock {
  std::string last_bytes;              // Of each rotation.
  std::array<uint32_t, 256> counts{};  // Of each byte.
  size_t origin = 0;                   // The rotation that is the text itself.
};

// Reads a block from just after its checksum. Returns false for damage, and for what is legal but
// rare: randomised blocks, and Huffman codes with patterns to spare.
bool ReadBwtBlock(BitReader& bits, BwtBlock& text);

}  // namespace latent::io::bzip2
