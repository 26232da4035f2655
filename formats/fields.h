// The blanks between and around the fields of a line, as people type and paste them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace latent::formats {

// Removes the first run of anything but spaces, tabs and CRs from `line`, and returns it. It is
// empty if only those are left.
inline std::string_view TakeField(std::string_view& line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  size_t start = 0;
  while (start < line.size() && is_blank(line[start])) ++start;
  size_t end = start;
  while (end < line.size() && !is_blank(line[end])) ++end;
  const std::string_view field = line.substr(start, end - start);
  line.remove_prefix(end);
  return field;
}

// Wide spaces are the blanks beyond ASCII that come with pasted text: the non-breaking, typographic
// and zero-width ones, and a stray byte-order mark. Returns the size of one that opens `text`, or
// 0.
inline size_t WideSpaceAt(std::string_view text) {
  if (text.empty() || (text.front() & 0xC0) != 0xC0) return 0;
  if (text.starts_with("\u00A0")) return 2;
  const std::string_view first = text.substr(0, 3);
  const bool is_space =
      first.size() == 3 && ((first >= "\u2000" && first <= "\u200B") || first == "\u202F" ||
                            first == "\u3000" || first == "\uFEFF");
  return is_space ? 3 : 0;
}

bool HasWideSpace(std::string_view text);

// Without white space or wide spaces at either end.
std::string_view Stripped(std::string_view text);

// The same, except that a token may be nothing but wide spaces.
std::string_view StrippedToken(std::string_view text);

// Changes only ASCII letters.
std::string LowerCase(std::string_view text);

// R puts double quotes around every name.
std::string_view WithoutQuotes(std::string_view field);

}  // namespace latent::formats
