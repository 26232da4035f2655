#include "lib/fasttext/cleaning.h"

#include <utf8proc.h>

#include <array>
#include <cstdint>

#include "lib/fasttext/token.h"

namespace latent::fasttext {
namespace {

constexpr int32_t kMalformed = -1;

struct Character {
  int32_t code;
  size_t length;
};

Character Decode(std::string_view text) {
  int32_t code = 0;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), text.size(), &code);
  return length > 0 ? Character{code, static_cast<size_t>(length)} : Character{kMalformed, 1};
}

bool IsLineBreak(int32_t code) {
  return (code >= 0x1C && code <= 0x1E) || code == 0x85 || code == 0x2028 || code == 0x2029;
}

bool IsSpace(int32_t code) {
  return (code >= '\t' && code <= '\r') || code == 0x1F || IsLineBreak(code) ||
         utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
}

// Letters, marks, connectors, the two joiners and spaces. Letters in circles and squares count.
bool SurvivesNormalizing(int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME) ||
         category == UTF8PROC_CATEGORY_NL || category == UTF8PROC_CATEGORY_PC ||
         category == UTF8PROC_CATEGORY_ZS || code == 0x200C || code == 0x200D ||
         (code >= 0x24B6 && code <= 0x24E9) || (code >= 0x1F130 && code <= 0x1F149) ||
         (code >= 0x1F150 && code <= 0x1F169) || (code >= 0x1F170 && code <= 0x1F189);
}

std::string_view Strip(std::string_view text) {
  while (!text.empty() && IsSpace(Decode(text).code)) text.remove_prefix(Decode(text).length);
  while (!text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && ContinuesCharacter(text[last])) --last;
    const Character character = Decode(text.substr(last));
    if (!IsSpace(character.code) || last + character.length != text.size()) break;
    text.remove_suffix(character.length);
  }
  return text;
}

void AppendCharacter(std::string& cleaned, int32_t code, Cleaning cleaning) {
  constexpr int32_t kDottedCapitalI = 0x130;
  const bool lowercase = cleaning.lowercase || cleaning.normalize;
  if (cleaning.unicode_breaks && IsLineBreak(code)) code = ' ';
  if (lowercase && code == kDottedCapitalI) {
    cleaned += "i\u0307";
    return;
  }
  if (lowercase) code = utf8proc_tolower(code);
  const bool separates = code <= ' ' && IsSeparator(static_cast<char>(code));
  if (cleaning.normalize && !separates && !SurvivesNormalizing(code)) return;
  std::array<uint8_t, 4> bytes{};
  cleaned.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

}  // namespace

void AppendCleaned(std::string& cleaned, std::string_view text, Cleaning cleaning) {
  if (cleaning.unicode_breaks) text = Strip(text);
  while (!text.empty()) {
    size_t length = 0;  // No cleaning changes these, and most text is made of them.
    while (length < text.size() &&
           (text[length] == ' ' || (text[length] >= 'a' && text[length] <= 'z')))
      ++length;
    cleaned.append(text.data(), length);
    text.remove_prefix(length);
    if (text.empty()) break;

    const Character character = Decode(text);
    if (character.code != kMalformed) {
      AppendCharacter(cleaned, character.code, cleaning);
    } else if (!cleaning.normalize) {
      cleaned += text.front();
    }
    text.remove_prefix(character.length);
  }
}

}  // namespace latent::fasttext
