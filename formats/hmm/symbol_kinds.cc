#include "formats/hmm/symbol_kinds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr size_t kNone = std::string_view::npos;

}  // namespace

std::optional<std::string> WholeNumber(std::string_view symbol) {
  const size_t start = symbol.starts_with('-') || symbol.starts_with('+') ? 1 : 0;
  const size_t end = std::min(symbol.find_first_not_of("0123456789", start), symbol.size());
  if (end == start) return std::nullopt;
  if (end == symbol.size() ||
      (symbol[end] == '.' && symbol.find_first_not_of('0', end + 1) == kNone)) {
    const size_t first = symbol.find_first_not_of('0', start);
    if (first >= end) return "0";
    return (symbol[0] == '-' ? "-" : "") + std::string(symbol.substr(first, end - first));
  }
  // Only exact values count, so that two long ids never become one.
  const double value = ParseNumber<double>(symbol).value_or(NAN);
  if (value != std::floor(value) || std::abs(value) >= 0x1p53) return std::nullopt;
  return std::to_string(static_cast<int64_t>(value));
}

bool IsMissingMark(std::string_view symbol) {
  constexpr auto kMarks =
      std::to_array<std::string_view>({"na", "nan", "n/a", "#n/a", "<na>", "null"});
  return symbol.size() <= 4 && std::ranges::count(kMarks, LowerCase(symbol)) > 0;
}

bool AreBases(std::string_view letters) {
  const std::string lower = LowerCase(letters);
  const auto has = [&](const char* any) { return lower.find_first_of(any) != kNone; };
  return has("a") && has("c") && has("g") && has("tu") &&
         std::ranges::all_of(lower, [](const char& c) {
           return std::string_view("acgtux-*").find(c) != kNone || IsAmbiguityCode({&c, 1});
         });
}

bool IsAmbiguityCode(std::string_view symbol) {
  return symbol.size() == 1 && symbol.find_first_of("NRYSWKMBDHVnryswkmbdhv") == 0;
}

}  // namespace latent::formats
