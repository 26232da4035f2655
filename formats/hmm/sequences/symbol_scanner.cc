#include "formats/hmm/sequences/symbol_scanner.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr uint64_t kTopBits = kEachByte * 0x80;
constexpr int kBlockSize = 64;

uint64_t LoadEight(const char* bytes) {
  uint64_t eight = 0;
  std::memcpy(&eight, bytes, sizeof(eight));
  return eight;
}

// Sets the top bit of each byte up to the comma: the usual separators, and little else.
uint64_t MarkStops(uint64_t eight) {
  return ~(((eight & ~kTopBits) + kEachByte * (0x7F - ',')) | eight) & kTopBits;
}

// The same as a bit for each of kBlockSize bytes.
uint64_t FindStops(const char* bytes) {
  constexpr uint64_t kGatherTopBits = 0x0002040810204081;
  uint64_t stops = 0;
  for (int i = 0; i < kBlockSize; i += 8) {
    stops |= MarkStops(LoadEight(bytes + i)) * kGatherTopBits >> 56 << i;
  }
  return stops;
}

}  // namespace

Separators Separators::Between(const Alphabet& alphabet) {
  Separators separators;
  for (const std::string_view name : alphabet.names()) {
    separators.commas &= name.find(',') == std::string_view::npos;
    separators.semicolons &= name.find(';') == std::string_view::npos;
    separators.wide_spaces &= !HasWideSpace(name);
  }
  return separators;
}

SymbolScanner::SymbolScanner(Options options)
    : wide_spaces_separate_(options.separators.wide_spaces) {
  for (const char space : kWhitespace) roles_[space] = Role::kBlank;
  roles_['\n'] = options.reports_line_ends ? Role::kLineEnd : Role::kLineBreak;
  if (options.separators.commas) roles_[','] = Role::kComma;
  if (options.separators.semicolons) roles_[';'] = Role::kComma;
}

size_t SymbolScanner::SpaceAt(std::string_view text) const {
  return wide_spaces_separate_ ? WideSpaceAt(text) : 0;
}

SymbolScanner::Token SymbolScanner::Next(std::string_view& text, std::string_view& symbol) {
  while (!text.empty()) {
    const size_t space = SpaceAt(text);
    const Role role = space > 0 ? Role::kBlank : RoleOf(text.front());
    if (role == Role::kSymbol) break;
    text.remove_prefix(std::max<size_t>(space, 1));
    if (role != Role::kBlank) commas_ = role == Role::kComma ? commas_ + 1 : 1;
    if (role == Role::kLineEnd) return Token::kLineEnd;
  }
  size_t size = 1;
  while (size < text.size() && RoleOf(text[size]) == Role::kSymbol &&
         SpaceAt(text.substr(size)) == 0)
    ++size;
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
    if ((eight & kOddBytes) != separators || MarkStops(eight | kOddBytes) != 0) break;
    uint32_t all = 0;
    for (size_t i = 0; i < 4; ++i) all |= values[count + i] = alphabet.FindByte(next[2 * i]);
    if (all == Alphabet::kAbsent) break;
  }
  if (count > 0) commas_ = RoleOf(text[1]) == Role::kBlank ? 0 : 1;
  text.remove_prefix(2 * count);
  return count;
}

// Symbols of up to seven bytes. Their ends are found for a block at a time, so that no look-up
// waits for the one before, and none branches on its length.
size_t SymbolScanner::TakeKnownWords(std::string_view& text, const Alphabet& alphabet,
                                     std::span<uint32_t> values) {
  const char* next = text.data();
  const char* const end = next + text.size();
  size_t count = 0;
  Role last_separator = commas_ == 0 ? Role::kBlank : Role::kComma;

  // Returns whether it has passed the separator at `stop`.
  const auto take = [&](const char* stop) {
    const size_t size = stop - next;
    const Role after = RoleOf(*stop);
    if (size > 0) {
      if (size >= 8 || after == Role::kSymbol || count == values.size()) return false;
      values[count] = alphabet.FindShort(LoadEight(next) & ((1ULL << 8 * size) - 1), size);
      if (values[count] == Alphabet::kAbsent) return false;
      ++count;
      next = stop;
      if (after == Role::kLineEnd) return false;
      last_separator = after;
    } else if (after != Role::kBlank) {
      return false;
    }
    ++next;
    return true;
  };

  for (const char* block = next; end - block >= kBlockSize + 8; block += kBlockSize) {
    uint64_t stops = FindStops(block);
    while (stops != 0 && take(block + std::countr_zero(stops))) stops &= stops - 1;
    if (stops != 0 || next < block) break;  // Or no symbol ended in the whole block.
  }
  text = {next, end};
  commas_ = last_separator == Role::kBlank ? 0 : 1;
  return count;
}

}  // namespace latent::formats
