#include "formats/lda/grouping.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <tuple>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

std::optional<double> FiniteNumber(std::string_view text) {
  const auto number = ParseNumber<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

// The year, month and day, of which the first `needed` must be there. A time may follow.
std::array<unsigned, 3> ParseDate(std::string_view value, size_t needed) {
  std::array<unsigned, 3> parts = {0, 1, 1};
  std::string_view rest = value.substr(0, value.find_first_of("T "));
  size_t count = 0;
  bool is_valid = std::min(rest.find_first_of("-/."), rest.size()) == 4;
  for (; is_valid && !rest.empty() && count < parts.size(); ++count) {
    const size_t end = std::min(rest.find_first_of("-/."), rest.size());
    const auto part = ParseNumber<uint16_t>(rest.substr(0, end));
    is_valid = part && (count == 0 || end <= 2);
    parts[count] = part.value_or(0);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  const std::chrono::year_month_day date = std::chrono::year(static_cast<int>(parts[0])) /
                                           std::chrono::month(parts[1]) /
                                           std::chrono::day(parts[2]);
  if (is_valid && rest.empty() && count >= needed && date.ok()) return parts;
  throw FormatError(
      fmt::format("{} is not a date such as 2021-03-04, with the year first", Quote(value)), 1);
}

}  // namespace

std::string GroupOf(std::string_view value, const Grouping& grouping) {
  using enum Grouping::Kind;
  value = Stripped(value);
  const std::optional<double> number = FiniteNumber(value);
  // pandas writes a column of whole numbers as 1990.0 if any is missing.
  if (number && value.ends_with(".0")) value.remove_suffix(2);
  if (value.empty() || grouping.kind == kValue) return std::string(value);
  if (grouping.kind == kWidth) {
    constexpr double kRounding = 1e-9;  // 0.3 / 0.1 is less than 3.
    const double place = number ? *number : ParseDate(value, 1)[0];
    return fmt::format("{:.12g}", std::floor(place / grouping.width + kRounding) * grouping.width);
  }
  const size_t needed = grouping.kind == kYear ? 1 : grouping.kind == kMonth ? 2 : 3;
  const auto [year, month, day] = ParseDate(value, needed);
  return fmt::format("{:04}-{:02}-{:02}", year, month, day).substr(0, 3 * needed + 1);
}

bool GroupOrder::operator()(const std::string& a, const std::string& b) const {
  const auto key = [](std::string_view name) {
    return std::tuple(name.empty(), FiniteNumber(name).value_or(INFINITY), name);
  };
  return key(a) < key(b);
}

}  // namespace latent::formats
