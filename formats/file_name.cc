#include "formats/file_name.h"

#include <fmt/format.h>

#include <cctype>

#include "formats/text.h"

namespace latent::formats {

std::string SafeFileName(std::string_view name, uint64_t number) {
  constexpr size_t kMaxBytes = 200;
  const bool is_utf8 = IsUtf8(name);
  std::string safe;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool continues_character = is_utf8 && (byte & 0xC0) == 0x80;
    if (safe.size() >= kMaxBytes && !continues_character)
      return fmt::format("{}%_{}", safe, number);
    const bool keeps = byte >= 0x80 ? is_utf8
                                    : std::isalnum(byte) != 0 || c == '_' || c == '+' ||
                                          (!safe.empty() && (c == '.' || c == '-'));
    safe += keeps ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return safe.empty() ? "%_" : safe;
}

}  // namespace latent::formats
