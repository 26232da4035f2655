#include "formats/text.h"

#include <fmt/format.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <numeric>
#include <utility>

#include "formats/fields.h"

namespace latent::formats {
namespace {

// Levenshtein's distance, ignoring case.
size_t EditDistance(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replace = diagonal + (lower(from) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::optional<std::string> NearestSpelling(std::string_view word,
                                           const std::vector<std::string>& candidates,
                                           size_t most_edits) {
  std::optional<std::string> nearest;
  size_t least = most_edits + 1;
  for (const std::string& candidate : candidates) {
    if (const size_t distance = EditDistance(word, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string Quote(std::string_view text) {
  constexpr size_t kLongest = 40;
  size_t length = std::min(text.size(), kLongest);
  while (length < text.size() && length > kLongest - 3 && (text[length] & 0xC0) == 0x80) --length;
  const bool is_utf8 = IsUtf8(text.substr(0, length));

  std::string quoted = "'";
  for (size_t at = 0; at < length; ++at) {
    const char c = text[at];
    const auto byte = static_cast<unsigned char>(c);
    if (const size_t size = is_utf8 ? WideSpaceAt(text.substr(at, length - at)) : 0) {
      int32_t code_point = 0;
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(&text[at]), size, &code_point);
      quoted += fmt::format("\\u{:04x}", code_point);
      at += size - 1;
    } else if (byte < ' ' || byte == 0x7F || (byte >= 0x80 && !is_utf8)) {
      quoted += fmt::format("\\x{:02x}", byte);
    } else {
      quoted += c;
    }
  }
  return quoted + (length < text.size() ? "...'" : "'");
}

}  // namespace latent::formats
