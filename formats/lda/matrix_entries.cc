#include "formats/lda/matrix_entries.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

uint32_t ParseIndex(std::string_view field, std::string_view axis, uint32_t size) {
  const auto index = ParseNumber<uint64_t>(field);
  if (!index) throw FormatError(fmt::format("expected a {} number, not {}", axis, Quote(field)));
  if (*index == 0) throw FormatError(fmt::format("{} 0: Matrix Market indices are 1-based", axis));
  if (*index > size) {
    throw FormatError(
        fmt::format("{} {} is out of range: the size line declares {}", axis, *index, size));
  }
  return *index - 1;
}

float ParseWeight(std::string_view field) {
  const double weight = ParseNumber<double>(field).value_or(NAN);
  if (weight >= 0 && weight <= kMaxWeight) {
    return weight < std::numeric_limits<float>::min() ? 0 : static_cast<float>(weight);
  }
  std::string cause = "is not a number";
  if (field.find(',') != std::string_view::npos) cause += "; write decimals with a point";
  if (weight < 0) cause = "is negative";
  if (weight > kMaxWeight) cause = fmt::format("is above the limit of {:g}", kMaxWeight);
  throw FormatError(fmt::format("the weight {} {}", Quote(field), cause));
}

MatrixEntry ParseEntry(std::string_view line, const MatrixHeader& header) {
  const std::string_view whole = line;
  const std::string_view row = header.is_array ? "1" : TakeField(line);
  const std::string_view column = header.is_array ? "1" : TakeField(line);
  const std::string_view weight = header.is_pattern ? "1" : TakeField(line);
  if (column.empty() || weight.empty() || !TakeField(line).empty()) {
    const char* layout = header.is_pattern ? "ROW COLUMN" : "ROW COLUMN WEIGHT";
    throw FormatError(
        fmt::format("expected '{}', not {}", header.is_array ? "WEIGHT" : layout, Quote(whole)));
  }
  const MatrixEntry entry{ParseIndex(row, "row", header.rows),
                          ParseIndex(column, "column", header.columns), ParseWeight(weight)};
  if (header.is_symmetric && entry.column > entry.row) {
    throw FormatError("an entry above the diagonal: a symmetric file lists the lower triangle");
  }
  return entry;
}

// Takes one to eight digits, and the `end` after them, without a branch on their number. Nine bytes
// must be readable. Returns 0 for anything else.
uint32_t TakeDigits(const char*& text, char end) {
  constexpr uint64_t kBytes = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  word ^= '0' * kBytes;
  const int digits = std::countr_zero(((word + 0x76 * kBytes) | word) & 0x80 * kBytes) / 8;
  if (digits == 0 || text[digits] != end) return 0;
  text += digits + 1;
  word <<= 64 - 8 * digits;
  word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
  word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
  return word * 10000 + (word >> 32);
}

// Nearly every line of a corpus is three short whole numbers with single spaces between them, and
// has the row of the line before. Takes such lines while they are valid, and leaves anything else,
// and the last few, to ParseEntry.
void TakePlainEntries(std::string_view& text, const MatrixHeader& header,
                      std::vector<MatrixEntry>& entries) {
  constexpr ptrdiff_t kLongestLine = 27;
  const char* const end = text.data() + text.size();
  const char* line = text.data();
  uint32_t row = 0;
  uint64_t spelling = 1;  // Of that row and its space, in the bytes of `mask`.
  uint64_t mask = 0;
  size_t width = 0;
  for (const char* at = line; end - line >= kLongestLine; line = at) {
    uint64_t head = 0;
    std::memcpy(&head, at, sizeof head);
    if ((head & mask) == spelling) {
      at += width;
    } else {
      row = TakeDigits(at, ' ') - 1;
      if (row >= header.rows) break;
      width = at - line;
      mask = width > sizeof head ? 0 : ~uint64_t{0} >> (64 - 8 * width);
      spelling = mask == 0 ? 1 : head & mask;
    }
    const uint32_t column = TakeDigits(at, ' ') - 1;
    const bool is_digit = at[1] == '\n' && at[0] >= '1' && at[0] <= '9';
    const uint32_t weight = is_digit ? *std::exchange(at, at + 2) - '0' : TakeDigits(at, '\n');
    if (column >= header.columns || weight == 0) break;
    entries.push_back({row, column, static_cast<float>(weight)});
  }
  text = {line, end};
}

}  // namespace

void ParseMatrixEntries(std::string_view text, const MatrixHeader& header,
                        std::vector<MatrixEntry>& entries) {
  entries.clear();
  const bool may_be_plain = !header.is_array && !header.is_pattern && !header.is_symmetric;
  uint64_t other_lines = 0;  // Those that are blank or comments.
  try {
    while (!text.empty()) {
      if (may_be_plain) TakePlainEntries(text, header, entries);
      if (text.empty()) break;
      const std::string_view line = TakeLine(text);
      if (IsBlankOrComment(line)) {
        ++other_lines;
      } else {
        entries.push_back(ParseEntry(line, header));
      }
    }
  } catch (const FormatError& error) {
    throw FormatError(error.what(), entries.size() + other_lines + 1);
  }
}

void MatrixAssembler::Count(size_t entries) {
  listed_ += entries;
  if (listed_ > header_.entries) {
    throw FormatError(
        fmt::format("more entries than the {} that the size line declares", header_.entries));
  }
}

void MatrixAssembler::Complete(std::vector<MatrixEntry>& entries) const {
  std::erase_if(entries, [](const MatrixEntry& entry) { return entry.weight == 0; });
  if (!header_.is_symmetric) return;
  for (size_t i = 0, listed = entries.size(); i < listed; ++i) {
    const MatrixEntry entry = entries[i];
    if (entry.row != entry.column) entries.push_back({entry.column, entry.row, entry.weight});
  }
}

void MatrixAssembler::Position(std::span<MatrixEntry> entries) {
  for (MatrixEntry& entry : entries) {
    entry.row = next_row_;
    entry.column = next_column_;
    if (++next_row_ < header_.rows) continue;
    ++next_column_;
    next_row_ = header_.is_symmetric ? next_column_ : 0;
  }
}

void MatrixAssembler::Finish() const {
  if (listed_ == header_.entries) return;
  throw FormatError(fmt::format("truncated: only {} of the {} entries that the size line declares",
                                listed_, header_.entries));
}

void AppendEntry(const MatrixEntry& entry, std::string& text) {
  std::array<char, 64> line;
  char* end = line.data();
  const auto put = [&](uint64_t number, char after) {
    end = std::to_chars(end, end + 20, number).ptr;
    *end++ = after;
  };
  put(entry.row + uint64_t{1}, ' ');
  put(entry.column + uint64_t{1}, ' ');
  const auto whole = static_cast<uint64_t>(entry.weight);
  if (static_cast<float>(whole) == entry.weight) put(whole, '\n');
  text.append(line.data(), end - line.data());
  if (end[-1] == '\n') return;
  AppendGeneral(text, entry.weight, 7);
  text += '\n';
}

void AppendArrayValues(std::span<const double> values, std::string& text) {
  constexpr int kDecimals = 7;
  std::array<char, 32> digits{};
  for (const double value : values) {
    const auto result = std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                      std::chars_format::scientific, kDecimals);
    text.append(digits.data(), result.ptr);
    text += '\n';
  }
}

}  // namespace latent::formats
