// Texts that can be read more than once, by threads that take a block each.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "lib/io/block_spool.h"

namespace latent::lda {

struct TextBlocks {
  using Visitor = std::function<void(std::string_view text)>;

  size_t count = 0;
  uint64_t bytes = 0;
  std::function<void(size_t block, const Visitor& visit)> for_each;
};

// The argument outlives the result.
TextBlocks BlocksOf(std::span<const std::string_view> texts);
TextBlocks BlocksOf(const io::BlockSpool& spool);

// Adds a text to what will be a block of such a spool.
void PackText(std::string_view text, std::string& block);

}  // namespace latent::lda
