// The second half of decoding a bzip2 block: undoes the Burrows-Wheeler transform.
//
// Each rotation leads to the next, so the plain way waits for the cache once for every byte. Here
// many stretches of that path are walked at once, and then put in order.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/io/bzip2/bwt_block.h"

namespace latent::io::bzip2 {

// Keeps its memory from block to block.
class InverseBwt {
 public:
  void Invert(const BwtBlock& sorted, std::string& text);

 private:
  // From one rotation whose number is the origin's, modulo kSpacing, up to the next such.
  struct Stretch {
    uint32_t first_byte = 0;  // In `walked_`.
    uint32_t size = 0;        // 0 unless it was walked to its end.
    uint32_t next_rotation = 0;
  };

  void Link(const BwtBlock& sorted);
  void WalkStretches(uint32_t offset);

  std::vector<uint32_t> links_;  // For each rotation, the next one and then its own first byte.
  std::vector<Stretch> stretches_;
  std::string walked_;
};

}  // namespace latent::io::bzip2
