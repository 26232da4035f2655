// How text is cut into words. A corpus and a model record it, so that new text is cut alike.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace latent::formats {

struct TokenRules {
  bool keep_case = false;
  bool keep_digits = false;  // Digits are part of words, and not gaps between them.
  uint32_t min_length = 2;   // In characters.

  bool operator==(const TokenRules&) const = default;
};

// "keep-case=0 keep-digits=0 min-length=2", and back.
std::string FormatTokenRules(const TokenRules& rules);
TokenRules ParseTokenRules(std::string_view text);

}  // namespace latent::formats
