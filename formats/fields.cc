#include "formats/fields.h"

#include <algorithm>
#include <cstdint>

#include "formats/text.h"

namespace latent::formats {
namespace {

size_t WideSpaceAtEnd(std::string_view text) {
  for (const size_t size : {2, 3}) {
    if (text.size() >= size && WideSpaceAt(text.substr(text.size() - size)) == size) return size;
  }
  return 0;
}

// Just after the quote that closes the one with which the row opens, or 0.
size_t EndOfQuotes(std::string_view row) {
  size_t at = row.find_first_not_of(' ');
  if (at == std::string_view::npos || row[at] != '"') return 0;
  while ((at = row.find('"', at + 1)) != std::string_view::npos) {
    if (!row.substr(++at).starts_with('"')) return at;
  }
  return 0;
}

}  // namespace

bool HasWideSpace(std::string_view text) {
  while (!text.empty() && WideSpaceAt(text) == 0) text.remove_prefix(1);
  return !text.empty();
}

std::string_view Stripped(std::string_view text) {
  for (size_t before = SIZE_MAX; text.size() < before;) {
    text = Trimmed(text);
    before = text.size();
    text.remove_prefix(WideSpaceAt(text));
    text.remove_suffix(WideSpaceAtEnd(text));
  }
  return text;
}

std::string_view StrippedToken(std::string_view text) {
  const std::string_view stripped = Stripped(text);
  return stripped.empty() ? Trimmed(text) : stripped;
}

std::string_view TakeCell(std::string_view& row, char separator) {
  const size_t protected_bytes = separator == '\t' ? 0 : EndOfQuotes(row);
  const std::string_view cell = row.substr(0, row.find(separator, protected_bytes));
  row.remove_prefix(std::min(cell.size() + 1, row.size()));
  return cell;
}

std::string Unquoted(std::string_view cell) {
  cell = Stripped(cell);
  if (cell == R"("")") return "";
  if (!IsQuoted(cell)) return std::string(cell);
  cell = Stripped(cell.substr(1, cell.size() - 2));
  std::string text;
  for (size_t at = 0; at < cell.size(); at += cell.substr(at).starts_with(R"("")") ? 2 : 1) {
    text += cell[at];
  }
  return text;
}

bool IsEmptyRow(std::string_view row, char separator) {
  if (row.starts_with("sep=") && row.size() == 5) return true;
  while (!row.empty()) {
    const std::string_view cell = Stripped(TakeCell(row, separator));
    if (!cell.empty() && cell != R"("")") return false;
  }
  return true;
}

bool IsHeading(std::string_view cell, std::initializer_list<std::string_view> names) {
  if (cell.starts_with('#')) cell.remove_prefix(1);
  const std::string lower = LowerCase(Unquoted(cell));
  return std::ranges::any_of(names, [&](std::string_view name) {
    return lower == name || lower == std::string(name) + 's';
  });
}

bool IsHeadingOfWords(std::string_view cell) {
  return IsHeading(cell, {"word", "token", "term", "form", "text", "vocab", "vocabulary"});
}

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  return lower;
}

}  // namespace latent::formats
