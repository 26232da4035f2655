#include "formats/hmm/sequences/symbol_scanner.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "formats/fields.h"
#include "formats/table.h"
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

// Sets the top bit of each byte that is at most `last`.
uint64_t MarkUpTo(uint64_t eight, char last) {
  return ~(((eight & ~kTopBits) + kEachByte * (0x7F - last)) | eight) & kTopBits;
}

// A bit for each of kBlockSize bytes that is the separator or at most a comma, as blanks and quotes
// are.
uint64_t FindStops(const char* bytes, char separator) {
  constexpr uint64_t kGatherTopBits = 0x0002040810204081;
  uint64_t stops = 0;
  for (int i = 0; i < kBlockSize; i += 8) {
    const uint64_t eight = LoadEight(bytes + i);
    uint64_t marks = MarkUpTo(eight, ',');
    if (separator > ',') marks |= MarkUpTo(eight ^ kEachByte * separator, 0);
    stops |= marks * kGatherTopBits >> 56 << i;
  }
  return stops;
}

}  // namespace

std::string FindSeparators(std::string_view line, std::string_view possible_symbols) {
  constexpr size_t kTellingBytes = 1024;
  std::string found;
  const auto add = [&](char separator) {
    if (found.find(separator) == std::string::npos) found += separator;
  };
  bool opens_cell = true;
  bool follows_space = false;
  const size_t unwanted = line.size() - std::min(line.size(), kTellingBytes);
  for (size_t size = 0; line.size() > (found.empty() ? 0 : unwanted);
       line.remove_prefix(std::clamp<size_t>(size, 1, line.size()))) {
    const char c = line.front();
    size = c == ' ' || c == '\r' || c == '\n' ? 1 : WideSpaceAt(line);
    if (size > 0) {
      follows_space = true;
      continue;
    }
    const bool separates = kUsualSeparators.find(c) != std::string_view::npos;
    const bool stands_alone =
        line.substr(1).starts_with(' ') && possible_symbols.find(c) != line.npos;
    if (follows_space && (separates ? stands_alone : !opens_cell)) add(' ');
    if (separates) add(c);
    if (opens_cell) size = EndOfQuotes(line);
    opens_cell = separates;
    follows_space = false;
  }
  return found;
}

SymbolScanner::SymbolScanner(Options options)
    : separator_(options.separator),
      wide_spaces_separate_(options.wide_spaces_are_blanks && separator_ == ' ') {
  for (const char space : kWhitespace)
    roles_[space] = separator_ == ' ' ? Role::kSeparator : Role::kPadding;
  if (!options.tabs_are_blanks) roles_['\t'] = separator_ == '\n' ? Role::kSymbol : Role::kPadding;
  roles_[separator_] = Role::kSeparator;
  roles_['\n'] = options.passes_line_ends ? Role::kLineBreak : Role::kLineEnd;
}

size_t SymbolScanner::SpaceAt(std::string_view text) const {
  return wide_spaces_separate_ ? WideSpaceAt(text) : 0;
}

SymbolScanner::Token SymbolScanner::Next(std::string_view& text, std::string_view& cell) {
  while (!text.empty() && (IsBlank(RoleOf(text.front())) || SpaceAt(text) > 0))
    text.remove_prefix(std::max<size_t>(SpaceAt(text), 1));
  if (text.starts_with('\n') && !is_cell_due_) {
    text.remove_prefix(1);
    return Token::kLineEnd;
  }
  size_t size = separator_ == ' ' ? 0 : EndOfQuotes(text);
  while (size < text.size() && RoleOf(text[size]) <= Role::kPadding &&
         SpaceAt(text.substr(size)) == 0)
    ++size;
  if (size >= text.size()) return Token::kNeedMore;
  cell = Trimmed(text.substr(0, size));
  is_cell_due_ = separator_ != ' ' && text[size] != '\n';
  text.remove_prefix(text[size] == separator_ && separator_ != '\n' ? size + 1 : size);
  return Token::kCell;
}

size_t SymbolScanner::TakeKnown(std::string_view& text, const Alphabet& alphabet,
                                std::span<uint32_t> values) {
  const Role first = text.empty() ? Role::kSymbol : RoleOf(text.front());
  if (IsBlank(first) || (first == Role::kLineBreak && !is_cell_due_)) text.remove_prefix(1);
  const size_t count = TakeKnownBytes(text, alphabet, values);
  return count + TakeKnownWords(text, alphabet, values.subspan(count));
}

// Takes four symbols of one byte at a time, as long as the same character follows each.
size_t SymbolScanner::TakeKnownBytes(std::string_view& text, const Alphabet& alphabet,
                                     std::span<uint32_t> values) {
  constexpr uint64_t kOddBytes = 0xFF00FF00FF00FF00;
  const size_t most = std::min(text.size() / 8 * 4, values.size() / 4 * 4);
  if (most == 0 || alphabet.FindByte(separator_) != Alphabet::kAbsent) return 0;
  const Role between = RoleOf(text[1]);
  if (between != Role::kSeparator && between != Role::kLineBreak) return 0;
  const uint64_t separators = kEachByte * static_cast<uint8_t>(text[1]) & kOddBytes;

  size_t count = 0;
  for (const char* next = text.data(); count < most; count += 4, next += 8) {
    const uint64_t eight = LoadEight(next);
    if ((eight & kOddBytes) != separators || MarkUpTo(eight | kOddBytes, ',') != 0) break;
    uint32_t all = 0;
    for (size_t i = 0; i < 4; ++i) all |= values[count + i] = alphabet.FindByte(next[2 * i]);
    if (all == Alphabet::kAbsent) break;
  }
  if (count > 0) is_cell_due_ = between == Role::kSeparator && separator_ != ' ';
  text.remove_prefix(2 * count);
  return count;
}

// Takes symbols of up to seven bytes. Their ends are found for a block at a time, so that no
// look-up waits for the one before, and none branches on its length.
size_t SymbolScanner::TakeKnownWords(std::string_view& text, const Alphabet& alphabet,
                                     std::span<uint32_t> values) {
  const char* next = text.data();
  const char* const end = next + text.size();
  size_t count = 0;
  Role last_stop = is_cell_due_ ? Role::kSeparator : Role::kLineEnd;  // That followed a symbol.

  // Returns whether it has passed the character at `stop`.
  const auto take = [&](const char* stop) {
    const size_t size = stop - next;
    const Role after = RoleOf(*stop);
    if (size > 0) {
      if (size >= 8 || count == values.size()) return false;
      if (after <= Role::kPadding && (stop[0] != '\r' || stop[1] != '\n')) return false;
      values[count] =
          alphabet.FindHashed({{next, size}, LoadEight(next) & ((1ULL << 8 * size) - 1)});
      if (values[count] == Alphabet::kAbsent) return false;
      ++count;
      next = stop;
      last_stop = after;
      if (after == Role::kLineEnd) return false;
    } else if (!IsBlank(after) && (after != Role::kLineBreak ||
                                   (last_stop == Role::kSeparator && separator_ != ' '))) {
      return false;
    }
    ++next;
    return true;
  };

  for (const char* block = next; end - block >= kBlockSize + 8; block += kBlockSize) {
    uint64_t stops = FindStops(block, separator_);
    while (stops != 0 && take(block + std::countr_zero(stops))) stops &= stops - 1;
    if (stops != 0 || next < block) break;  // Or no symbol ended in the whole block.
  }
  text = {next, end};
  is_cell_due_ = last_stop == Role::kSeparator && separator_ != ' ';
  return count;
}

}  // namespace latent::formats
