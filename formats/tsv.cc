#include "formats/tsv.h"

#include "formats/table.h"

namespace latent::formats {
namespace {

constexpr std::string_view kSpecial = "\t\n\r\\";
constexpr std::string_view kLetters = "tnr\\";

bool NeedsGuard(std::string_view field) {
  return field.starts_with('"') || OpensLikeFormula(field);
}

}  // namespace

void AppendTsvField(std::string& text, std::string_view field) {
  if (NeedsGuard(field)) text += '\\';
  for (const char c : field) {
    const size_t special = kSpecial.find(c);
    if (special != std::string_view::npos) text += '\\';
    text += special != std::string_view::npos ? kLetters[special] : c;
  }
}

std::string ParseTsvField(std::string_view field) {
  if (field.starts_with('\\') && NeedsGuard(field.substr(1))) field.remove_prefix(1);
  std::string text;
  for (size_t at = 0; at < field.size(); ++at) {
    const bool is_escape = field[at] == '\\' && at + 1 < field.size() &&
                           kLetters.find(field[at + 1]) != std::string_view::npos;
    text += is_escape ? kSpecial[kLetters.find(field[++at])] : field[at];
  }
  return text;
}

}  // namespace latent::formats
