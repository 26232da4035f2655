#include "formats/lda/word_splitter.h"

#include <utf8proc.h>

#include <algorithm>

namespace latent::formats {
namespace {

const utf8proc_uint8_t* Unsigned(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool IsPartOfWord(int32_t code_point, bool inside_word, bool keep_digits) {
  constexpr int32_t kZeroWidthSpace = 0x200B;
  const utf8proc_category_t category = utf8proc_category(code_point);
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) return true;
  if (category == UTF8PROC_CATEGORY_ND) return keep_digits;
  const bool is_mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
  const bool is_joiner = category == UTF8PROC_CATEGORY_CF && code_point != kZeroWidthSpace;
  return inside_word && (is_mark || is_joiner);
}

}  // namespace

std::string_view WordSplitter::TakeWord(std::string_view& text) {
  constexpr size_t kMaxBytesInACharacter = 12;  // With two marks.
  while (!text.empty()) {
    const Run run = TakeRun(text);
    if (run.bytes.empty() || run.bytes.size() > kMaxWordLength * kMaxBytesInACharacter) continue;
    const size_t length = run.is_ascii ? NormaliseAscii(run.bytes) : Normalise(run.bytes);
    if (length > 0 && length >= rules_.min_length && length <= kMaxWordLength) return word_;
  }
  return {};
}

bool WordSplitter::IsAsciiWordByte(char c) const {
  const char lower = c | 0x20;
  return (lower >= 'a' && lower <= 'z') || (rules_.keep_digits && c >= '0' && c <= '9');
}

// Removes a run, which may be empty, and the character that ends it.
WordSplitter::Run WordSplitter::TakeRun(std::string_view& text) const {
  Run run;
  size_t end = 0;
  size_t gap = 0;
  while (true) {
    while (end < text.size() && IsAsciiWordByte(text[end])) ++end;
    if (end == text.size()) break;
    int32_t code_point = 0;
    const bool is_ascii = (text[end] & 0x80) == 0;
    const ptrdiff_t size =
        is_ascii ? 0 : utf8proc_iterate(Unsigned(text) + end, text.size() - end, &code_point);
    if (size <= 0 || !IsPartOfWord(code_point, end > 0, rules_.keep_digits)) {
      gap = std::max<ptrdiff_t>(size, 1);
      break;
    }
    end += size;
    run.is_ascii = false;
  }
  run.bytes = text.substr(0, end);
  text.remove_prefix(end + gap);
  return run;
}

size_t WordSplitter::NormaliseAscii(std::string_view run) {
  word_ = run;
  if (rules_.keep_case) return word_.size();
  for (char& c : word_) c |= 0x20;  // Digits have this bit already.
  return word_.size();
}

size_t WordSplitter::Normalise(std::string_view run) {
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE |
                                     UTF8PROC_IGNORE | (rules_.keep_case ? 0 : UTF8PROC_CASEFOLD));
  constexpr size_t kMaxCodePointsFromAByte = 6;  // U+FDFA has three bytes and becomes eighteen.
  code_points_.resize(std::max(code_points_.size(), run.size() * kMaxCodePointsFromAByte + 1));
  const ptrdiff_t room = code_points_.size() - 1;
  const ptrdiff_t count =
      utf8proc_decompose(Unsigned(run), run.size(), code_points_.data(), room, options);
  if (count <= 0 || count > room) return 0;
  const ptrdiff_t bytes = utf8proc_reencode(code_points_.data(), count, options);
  word_.assign(reinterpret_cast<const char*>(code_points_.data()), std::max<ptrdiff_t>(bytes, 0));
  return std::count_if(word_.begin(), word_.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace latent::formats
