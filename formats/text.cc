#include "formats/text.h"

#include <fmt/format.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <memory>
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

size_t CountLineFeeds(std::string_view text) {
  constexpr size_t kStretch = 240;  // Its count fits in a byte.
  size_t count = 0;
  for (size_t first = 0; first < text.size(); first += kStretch) {
    uint8_t some = 0;
    for (const char c : text.substr(first, kStretch)) some += c == '\n' ? 1 : 0;
    count += some;
  }
  return count;
}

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

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    int32_t c = 0;
    const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
    const size_t size = std::max<ssize_t>(utf8proc_iterate(bytes, std::ssize(text), &c), 1);
    if (c < ' ' || c == 0x7F) {  // That of an invalid byte is -1.
      printable += fmt::format("\\x{:02x}", *bytes);
    } else if ((c >= 0x80 && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
               (c >= 0x2066 && c <= 0x2069) || WideSpaceAt(text) > 0) {
      printable += fmt::format("\\u{:04x}", c);
    } else {
      printable += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return printable;
}

std::string Quote(std::string_view text) {
  constexpr size_t kMaxBytes = 40;
  size_t length = std::min(text.size(), kMaxBytes);
  while (length < text.size() && length > kMaxBytes - 3 && (text[length] & 0xC0) == 0x80) --length;
  return fmt::format("'{}{}'", Printable(text.substr(0, length)),
                     length < text.size() ? "..." : "");
}

std::string Composed(std::string_view text) {
  std::string copy(text);
  if (std::ranges::none_of(text, [](uint8_t byte) { return byte >= 0xCC; })) return copy;
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(copy.c_str())), std::free);
  return composed && text.find('\0') == text.npos ? reinterpret_cast<const char*>(composed.get())
                                                  : copy;
}

}  // namespace latent::formats
