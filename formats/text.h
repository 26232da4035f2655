// The pieces that every text format is made of: lines and numbers. None depends on the locale.
#pragma once

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

inline constexpr std::string_view kWhitespace = " \t\n\r\v\f";

inline bool IsWhitespace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && IsWhitespace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsWhitespace(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the first line from `text` and returns it without its LF or CRLF.
inline std::string_view TakeLine(std::string_view& text) {
  const size_t end = text.find('\n');
  std::string_view line = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// Several times as fast as std::count.
size_t CountLineFeeds(std::string_view text);

// The decimal number that fills `text`, if it fits in T. A leading plus sign is allowed.
// Floating-point types accept "nan" and "inf", so callers check the range they need.
template <class T>
std::optional<T> ParseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Appends what printf's %g gives with this precision.
inline void AppendGeneral(std::string& text, double value, int digits) {
  std::array<char, 32> buffer;
  text.append(
      buffer.data(),
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, digits).ptr);
}

bool IsUtf8(std::string_view text);

// In NFC, where an accent has one spelling. Anything but UTF-8 text stays as it is.
std::string Composed(std::string_view text);

// The candidate with the fewest edits from `word`, ignoring case, if it needs at most `most_edits`.
std::optional<std::string> NearestSpelling(std::string_view word,
                                           const std::vector<std::string>& candidates,
                                           size_t most_edits);

// `text` for a terminal. Escapes such as \x1b and \u202e stand for the bytes that are not UTF-8,
// and for the characters that control a terminal, turn the direction of writing or pass for a
// space.
std::string Printable(std::string_view text);

// `text` in quotes for a message: shortened, and printable.
std::string Quote(std::string_view text);

}  // namespace latent::formats
