#include "formats/symbol_scanner.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr uint64_t kTopBits = kEachByte * 0x80;

uint64_t LoadEight(const char* bytes) {
  uint64_t eight = 0;
  std::memcpy(&eight, bytes, sizeof(eight));
  return eight;
}

// Sets the top bit of the first byte that is below `limit`, and of none before it.
uint64_t MarkBelow(uint64_t eight, uint8_t limit) {
  return (eight - kEachByte * limit) & ~eight & kTopBits;
}

}  // namespace

SymbolScanner::SymbolScanner(Options options) {
  for (const char space : kWhitespace) roles_[space] = Role::kBlank;
  roles_['\n'] = options.reports_line_ends ? Role::kLineEnd : Role::kLineBreak;
  if (options.commas_separate) roles_[','] = Role::kComma;
}

SymbolScanner::Token SymbolScanner::Next(std::string_view& text, std::string_view& symbol) {
  while (!text.empty() && RoleOf(text.front()) != Role::kSymbol) {
    const Role role = RoleOf(text.front());
    text.remove_prefix(1);
    if (role != Role::kBlank) commas_ = role == Role::kComma ? commas_ + 1 : 1;
    if (role == Role::kLineEnd) return Token::kLineEnd;
  }
  size_t size = 1;
  while (size < text.size() && RoleOf(text[size]) == Role::kSymbol) ++size;
  if (size >= text.size()) return Token::kNeedMore;
  const bool follows_empty_field = commas_ > 1;
  commas_ = 0;
  if (follows_empty_field) return Token::kEmptyField;
  symbol = text.substr(0, size);
  text.remove_prefix(size);
  return Token::kSymbol;
}

size_t SymbolScanner::TakeKnown(std::string_view& text, const Alphabet& alphabet,
                                std::span<uint32_t> values) {
  if (commas_ == 0 && !text.empty() && RoleOf(text.front()) != Role::kSymbol &&
      RoleOf(text.front()) != Role::kLineEnd) {
    commas_ = RoleOf(text.front()) == Role::kBlank ? 0 : 1;
    text.remove_prefix(1);
  }
  if (commas_ > 1) return 0;
  const size_t count = TakeKnownBytes(text, alphabet, values);
  return count + TakeKnownWords(text, alphabet, values.subspan(count));
}

// Four symbols of one byte at a time, as long as each is followed by the same separator.
size_t SymbolScanner::TakeKnownBytes(std::string_view& text, const Alphabet& alphabet,
                                     std::span<uint32_t> values) {
  constexpr uint64_t kOddBytes = 0xFF00FF00FF00FF00;
  const size_t most = std::min(text.size() / 8 * 4, values.size() / 4 * 4);
  if (most == 0 || RoleOf(text[1]) == Role::kSymbol || RoleOf(text[1]) == Role::kLineEnd) return 0;
  const uint64_t separators = kEachByte * static_cast<uint8_t>(text[1]) & kOddBytes;

  size_t count = 0;
  for (const char* next = text.data(); count < most; count += 4, next += 8) {
    const uint64_t eight = LoadEight(next);
    // Leaves the bytes up to the comma to the general loop, because some of them separate.
    if ((eight & kOddBytes) != separators || MarkBelow(eight | kOddBytes, ',' + 1) != 0) break;
    uint32_t all = 0;
    for (size_t i = 0; i < 4; ++i) all |= values[count + i] = alphabet.FindByte(next[2 * i]);
    if (all == Alphabet::kAbsent) break;
  }
  if (count > 0) commas_ = RoleOf(text[1]) == Role::kBlank ? 0 : 1;
  text.remove_prefix(2 * count);
  return count;
}

// One symbol of up to seven bytes at a time, without a branch on its length.
size_t SymbolScanner::TakeKnownWords(std::string_view& text, const Alphabet& alphabet,
                                     std::span<uint32_t> values) {
  std::string_view rest = text;
  uint64_t commas = commas_;
  size_t count = 0;
  while (count < values.size() && rest.size() >= 8) {
    const uint64_t eight = LoadEight(rest.data());
    const uint64_t marks = MarkBelow(eight, ',' + 1);  // Every separator, and little else.
    if (marks == 0) break;
    const size_t size = std::countr_zero(marks) / 8;
    const Role after = RoleOf(rest[size]);
    if (size == 0) {
      if (after != Role::kBlank) break;
      rest.remove_prefix(1);
      continue;
    }
    const uint32_t value = alphabet.FindShort(eight & ((1ULL << 8 * size) - 1), size);
    if (value == Alphabet::kAbsent || after == Role::kSymbol) break;
    values[count++] = value;
    if (after == Role::kLineEnd) {
      rest.remove_prefix(size);
      break;
    }
    commas = after == Role::kBlank ? 0 : 1;
    rest.remove_prefix(size + 1);
  }
  text = rest;
  commas_ = commas;
  return count;
}

}  // namespace latent::formats
