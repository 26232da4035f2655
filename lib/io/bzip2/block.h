// Decodes one block of bzip2 data.
//
// Our decoder takes what compressors write, at several times the speed of libbz2, and proves its
// answer by the block's checksum. Whatever it declines goes to libbz2, which has the last word.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "lib/io/bzip2/bwt_block.h"
#include "lib/io/bzip2/inverse_bwt.h"

namespace latent::io::bzip2 {

// Each thread has its own. Both calls decode the bits from one mark up to the next into `text`,
// which is for a RunExpander, and return false unless those bits are one sound block.
class BlockDecoder {
 public:
  bool Decode(std::string_view bytes, size_t begin_bit, size_t end_bit, std::string& text);
  bool DecodeWithoutLibrary(std::string_view bytes, size_t begin_bit, size_t end_bit,
                            std::string& text);

 private:
  BwtBlock block_;
  InverseBwt inverse_;
};

// Whether the bits from a block's mark on could be the start of sound data.
bool IsPrefix(std::string_view bytes, size_t begin_bit);

}  // namespace latent::io::bzip2
