#include "formats/fields.h"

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

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  return lower;
}

std::string_view WithoutQuotes(std::string_view field) {
  const bool is_quoted = field.size() > 1 && field.starts_with('"') && field.ends_with('"');
  return is_quoted ? field.substr(1, field.size() - 2) : field;
}

}  // namespace latent::formats
