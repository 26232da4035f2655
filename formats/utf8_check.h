// Tells UTF-8 text from binary data and from text in other encodings.
#pragma once

#include <optional>
#include <string_view>

namespace latent::formats {

// Why `text` is refused, or nothing if it is UTF-8 without a NUL.
std::optional<std::string_view> FindTextFault(std::string_view text);

inline constexpr std::string_view kNameTheEncoding =
    "name its encoding, as in --encoding windows-1252, utf-16le or utf-8";

// Throws a FormatError for the first line with a fault.
void RequireUtf8Text(std::string_view text, std::string_view remedy = "convert it with iconv");

}  // namespace latent::formats
