#include "formats/text.h"

#include <fmt/core.h>
#include <simdjson.h>

namespace latent::formats {

std::string Quote(std::string_view text) {
  constexpr size_t kLongest = 40;
  size_t length = std::min(text.size(), kLongest);
  while (length < text.size() && length > kLongest - 3 && (text[length] & 0xC0) == 0x80) --length;
  const bool is_utf8 = simdjson::validate_utf8(text.data(), length);

  std::string quoted = "'";
  for (const char c : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7F || (byte >= 0x80 && !is_utf8)) {
      quoted += fmt::format("\\x{:02x}", byte);
    } else {
      quoted += c;
    }
  }
  return quoted + (length < text.size() ? "...'" : "'");
}

}  // namespace latent::formats
