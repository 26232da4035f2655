#include "formats/utf8_check.h"

#include <cstdint>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {

std::optional<std::string_view> FindTextFault(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    return "has NUL bytes, as binary files and UTF-16 without a byte-order mark do";
  }
  if (!IsUtf8(text)) return "not valid UTF-8";
  return std::nullopt;
}

void RequireUtf8Text(std::string_view text, std::string_view remedy) {
  if (!FindTextFault(text)) return;
  for (uint64_t line = 1; !text.empty(); ++line) {
    if (const auto fault = FindTextFault(TakeLine(text))) {
      throw FormatError(std::string(*fault), line, std::string(remedy));
    }
  }
}

}  // namespace latent::formats
