#include "formats/lda/word_splitter.h"

#include <utf8proc.h>

#include <algorithm>

#include "formats/fields.h"

namespace latent::formats {
namespace {

constexpr std::string_view kCurlyApostrophe = "’";

const utf8proc_uint8_t* Unsigned(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Removes a character, or returns -1 for a byte that is not UTF-8.
int32_t TakeCodePoint(std::string_view& text) {
  int32_t code_point = -1;
  text.remove_prefix(
      std::max<ptrdiff_t>(utf8proc_iterate(Unsigned(text), text.size(), &code_point), 1));
  return code_point;
}

size_t Characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

bool IsLetter(int32_t code_point) {
  const utf8proc_category_t category = utf8proc_category(code_point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

// Combining marks and joiners belong to a word, but do not start one.
bool IsMark(int32_t code_point) {
  constexpr int32_t kZeroWidthSpace = 0x200B;
  const utf8proc_category_t category = utf8proc_category(code_point);
  return (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) ||
         (category == UTF8PROC_CATEGORY_CF && code_point != kZeroWidthSpace);
}

bool IsHan(int32_t c) {
  return (c >= 0x3400 && c <= 0x9FFF) || (c >= 0xF900 && c <= 0xFAFF) ||
         (c >= 0x20000 && c <= 0x3FFFF);
}
bool IsHangul(int32_t c) { return c >= 0xAC00 && c <= 0xD7A3; }
bool IsHiragana(int32_t c) { return c >= 0x3041 && c <= 0x309F; }
bool IsThaiLaoBurmeseOrKhmer(int32_t c) {
  return (c >= 0xE00 && c <= 0xEFF) || (c >= 0x1000 && c <= 0x109F) || (c >= 0x1780 && c <= 0x17FF);
}

bool IsUnspaced(int32_t c) {
  const bool is_kana = (c >= 0x3041 && c <= 0x30FF) || (c >= 0xFF66 && c <= 0xFF9F);
  return IsHan(c) || c == U'々' || is_kana || IsThaiLaoBurmeseOrKhmer(c);
}

// Folding would turn "ß" into "ss", so it passes through as a character of private use.
constexpr int32_t kSharpS = 0xE000;

int32_t HideSharpS(int32_t c, void* /*unused*/) { return c == U'ß' || c == U'ẞ' ? kSharpS : c; }
int32_t LowerTurkishI(int32_t c, void* /*unused*/) { return c == 'I' ? U'ı' : c; }

// Returns the new end of a word that has been folded and decomposed.
int32_t* Respell(std::string_view language, int32_t* first, int32_t* last) {
  if (language == "de") std::replace(first, last, kSharpS, int32_t{U'ß'});
  if (language == "el" && last - first > 1 && last[-1] == U'σ') last[-1] = U'ς';
  if (language != "tr") return last;
  for (int32_t* c = first; c + 1 < last; ++c) {
    if (c[0] == U'ı' && c[1] == U'\u0307') c[0] = 'i';
  }
  return std::find_if(first, last, [](int32_t c) { return c == '\'' || c == U'’'; });
}

// A contraction is one word. A possessive's "s" and an elided article ("l'homme") stand apart.
bool JoinsAtApostrophe(std::string_view before, std::string_view after) {
  constexpr std::string_view kContractIs =
      " he here how it let she that there what when where who why ";
  constexpr std::string_view kElided =
      " c d j l m n s t qu jusqu lorsqu puisqu un all dall dell nell sull quest quell ";
  const bool is_s = after == "s" || after == "S";
  if (before.size() > 6) return !is_s;
  const std::string word = ' ' + LowerCase(before) + ' ';
  return is_s ? kContractIs.find(word) != std::string_view::npos
              : kElided.find(word) == std::string_view::npos;
}

}  // namespace

WordSplitter::WordSplitter(const TokenRules& rules, bool underscore_is_letter)
    : rules_(rules), is_turkish_(rules.language == "tr") {
  const bool has_digits = rules.keep_digits || rules.splitting != Splitting::kLetters;
  for (int c = '!'; c <= '~'; ++c) {
    is_ascii_letter_[c] =
        rules.splitting == Splitting::kSpaces || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
        (has_digits && c >= '0' && c <= '9') || (underscore_is_letter && c == '_');
  }
}

std::string_view WordSplitter::TakeWord(std::string_view& text) {
  constexpr size_t kMaxBytesInACharacter = 12;  // With two marks.
  const auto is_letter = [this](uint8_t c) { return is_ascii_letter_[c]; };
  while (true) {
    const char* const end = text.data() + text.size();
    const char* first = text.data();
    while (first != end && (*first & 0x80) == 0 && !is_letter(*first)) ++first;
    text.remove_prefix(first - text.data());
    if (text.empty()) return {};

    // Most words are lower-case ASCII up to a space, and need no more work.
    const char* last = first;
    char common_bits = 0x20;
    for (; last != end && is_letter(*last); ++last) common_bits &= *last;
    const bool is_whole = last == end || ((*last & 0x80) == 0 && *last != '_' && *last != '\'');
    const size_t size = is_whole ? last - first : WordSize(text);
    if (size == 0) {
      text.remove_prefix(CharacterSize(text));
      continue;
    }
    std::string_view word = text.substr(0, size);
    text.remove_prefix(size);
    if (rules_.splitting == Splitting::kSpaces) return word;
    if (is_whole && common_bits != 0 && size <= kMaxWordLength) return word;
    if (size > kMaxWordLength * kMaxBytesInACharacter) continue;
    word = Normalize(word);
    if (!word.empty() && (word.size() <= kMaxWordLength || Characters(word) <= kMaxWordLength)) {
      return word;
    }
  }
}

size_t WordSplitter::WordSize(std::string_view text) const {
  size_t end = EndOfRun(text, 0);
  while (rules_.splitting == Splitting::kWords && end > 0 && end < text.size() &&
         text[end] != ' ') {
    const bool is_curly = text.substr(end).starts_with(kCurlyApostrophe);
    if (text[end] != '_' && text[end] != '\'' && !is_curly) break;
    const size_t start = end + (is_curly ? kCurlyApostrophe.size() : 1);
    const std::string_view next = text.substr(start, EndOfRun(text, start) - start);
    if (next.empty()) break;
    if (text[end] != '_' && !(HasLetter(next) && JoinsAtApostrophe(text.substr(0, end), next)))
      break;
    end = start + next.size();
  }
  return end;
}

size_t WordSplitter::EndOfRun(std::string_view text, size_t start) const {
  for (size_t end = start;;) {
    while (end < text.size() && is_ascii_letter_[static_cast<uint8_t>(text[end])]) ++end;
    if (end == text.size() || (text[end] & 0x80) == 0) return end;
    std::string_view rest = text.substr(end);
    const int32_t c = TakeCodePoint(rest);
    const bool goes_on =
        rules_.splitting == Splitting::kSpaces
            ? c >= 0 && WideSpaceAt(text.substr(end)) == 0
            : IsLetter(c) || (end > start && IsMark(c)) ||
                  (is_ascii_letter_['0'] && utf8proc_category(c) == UTF8PROC_CATEGORY_ND);
    if (!goes_on) return end;
    end = text.size() - rest.size();
  }
}

std::string_view WordSplitter::Normalize(std::string_view word) {
  bool has_capital = false;
  for (const char c : word) {
    if ((c & 0x80) != 0 || (is_turkish_ && (c == 'I' || c == '\''))) return NormalizeUnicode(word);
    has_capital |= c >= 'A' && c <= 'Z';
  }
  if (rules_.keep_case || !has_capital) return word;
  word_ = word;
  for (char& c : word_) c |= c >= 'A' && c <= 'Z' ? 0x20 : 0;
  return word_;
}

std::string_view WordSplitter::NormalizeUnicode(std::string_view word) {
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE |
                                     UTF8PROC_IGNORE | (rules_.keep_case ? 0 : UTF8PROC_CASEFOLD));
  constexpr size_t kMaxCodePointsFromAByte = 6;  // U+FDFA has three bytes and becomes eighteen.
  code_points_.resize(std::max(code_points_.size(), word.size() * kMaxCodePointsFromAByte + 1));
  int32_t* const first = code_points_.data();
  const ptrdiff_t room = code_points_.size() - 1;
  const utf8proc_custom_func before_folding = rules_.keep_case          ? nullptr
                                              : is_turkish_             ? LowerTurkishI
                                              : rules_.language == "de" ? HideSharpS
                                                                        : nullptr;
  ptrdiff_t count = utf8proc_decompose_custom(Unsigned(word), word.size(), first, room, options,
                                              before_folding, nullptr);
  if (count <= 0 || count > room) return {};
  count = Respell(rules_.language, first, first + count) - first;
  if (rules_.splitting != Splitting::kLetters) {
    // Unicode folds "İ" to an "i" with a second dot, which no lower-case text has.
    const auto is_second_dot = [](int32_t a, int32_t b) { return a == 'i' && b == U'\u0307'; };
    count = std::unique(first, first + count, is_second_dot) - first;
    std::replace(first, first + count, int32_t{U'’'}, int32_t{'\''});
  }
  const ptrdiff_t bytes = utf8proc_reencode(first, count, options);
  return {reinterpret_cast<const char*>(first), static_cast<size_t>(std::max<ptrdiff_t>(bytes, 0))};
}

size_t CharacterSize(std::string_view text) {
  const size_t before = text.size();
  TakeCodePoint(text);
  return before - text.size();
}

void AssignLowerCase(std::string& lower, std::string_view word) {
  lower.clear();
  for (std::array<utf8proc_uint8_t, 4> bytes{}; !word.empty();) {
    const int32_t code_point = utf8proc_tolower(TakeCodePoint(word));
    lower.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code_point, bytes.data()));
  }
}

bool HasLetter(std::string_view word) {
  while (!word.empty()) {
    if (IsLetter(TakeCodePoint(word))) return true;
  }
  return false;
}

bool IsTooShort(std::string_view word, const TokenRules& rules) {
  if (rules.min_length > 0) return Characters(word) < rules.min_length;
  const int32_t first = TakeCodePoint(word);
  if (rules.splitting == Splitting::kSpaces) return false;
  if (word.empty()) return !IsHan(first) && !IsHangul(first);
  return rules.language == "ja" && IsHiragana(first) && IsHiragana(TakeCodePoint(word)) &&
         word.empty();
}

std::string_view TakeUnspacedRun(std::string_view& text) {
  while (!text.empty()) {
    const auto is_wide = [](char c) { return (c & 0xE0) == 0xE0; };
    text.remove_prefix(std::ranges::find_if(text, is_wide) - text.begin());
    const char* const first = text.data();
    for (std::string_view rest = text; !rest.empty() && IsUnspaced(TakeCodePoint(rest));)
      text = rest;
    if (text.data() != first) return {first, text.data()};
    if (!text.empty()) TakeCodePoint(text);
  }
  return text;
}

bool IsUnsegmented(std::string_view text) {
  // A run is measured in Thai letters, of which a Han character or a kana says as much as four.
  constexpr size_t kClause = 20;
  constexpr size_t kBytesEach = 3;
  const size_t most = text.size() / (2 * kBytesEach);
  const size_t wide = std::ranges::count_if(text, [](char c) { return (c & 0xE0) == 0xE0; });
  if (wide <= most) return false;
  size_t in_clauses = 0;
  for (size_t run = 0, length = 0; !text.empty();) {
    const int32_t c = TakeCodePoint(text);
    const size_t weight = IsHan(c) || IsHiragana(c) ? 4 : IsThaiLaoBurmeseOrKhmer(c) ? 1 : 0;
    const bool goes_on = weight > 0 || (c >= 0x3000 && IsLetter(c));
    length += weight;
    run += goes_on ? 1 : 0;
    if (goes_on && !text.empty()) continue;
    if (length >= kClause) in_clauses += run;
    run = length = 0;
  }
  return in_clauses > most;
}

}  // namespace latent::formats
