#include "formats/lda/grouping.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/local_number.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

std::optional<double> FiniteNumber(std::string_view text) {
  const auto number = ParseNumber<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

// As R, pandas, Excel and databases write it. Case counts, since Nan and Nat are people's names.
bool IsMissing(std::string_view value) {
  constexpr auto kMarks = std::to_array<std::string_view>(
      {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"});
  return std::ranges::count(kMarks, value) > 0;
}

struct Date {
  std::chrono::year_month_day day;
  size_t parts;  // How many of the year, the month and the day are known.
  bool ends_in_year;

  std::string Name(size_t shown) const {
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                       static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()))
        .substr(0, 3 * shown + 1);
  }
};

// The runs of digits before any time of day. There are none if anything but a date's marks stands
// between them.
std::vector<std::string_view> DigitsOfDate(std::string_view value) {
  constexpr auto kMarks = std::to_array<std::string_view>({"", "-", "/", ".", "年", "月", "日"});
  constexpr std::string_view kDigits = "0123456789";
  std::string_view rest = value.substr(0, value.find_first_of("T "));
  std::vector<std::string_view> runs;
  while (!rest.empty() && runs.size() < 3) {
    const std::string_view run = runs.emplace_back(rest.substr(0, rest.find_first_not_of(kDigits)));
    const std::string_view mark =
        rest.substr(run.size(), rest.find_first_of(kDigits, run.size()) - run.size());
    if (run.empty() || std::ranges::count(kMarks, mark) == 0) return {};
    rest.remove_prefix(run.size() + mark.size());
  }
  if (!rest.empty()) return {};
  if (runs.size() == 1 && runs[0].size() == 8)
    return {runs[0].substr(0, 4), runs[0].substr(4, 2), runs[0].substr(6)};
  return runs;
}

std::optional<Date> ParseDate(std::string_view value, Grouping::DateOrder order) {
  using enum Grouping::DateOrder;
  std::vector<std::string_view> runs = DigitsOfDate(value);
  size_t parts = runs.size();
  const bool ends_in_year = parts == 3 && runs[2].size() == 4;
  if (ends_in_year && order == kUnknown && value[runs[0].size()] == '.') order = kDayFirst;
  if (ends_in_year) std::ranges::reverse(runs);
  if (ends_in_year && order == kMonthFirst) std::swap(runs[1], runs[2]);
  runs.resize(3, "1");
  if (runs[0].size() != 4 || runs[1].size() > 2 || runs[2].size() > 2) return std::nullopt;
  const auto number = [&](size_t i) { return ParseNumber<uint16_t>(runs[i]).value_or(0); };
  const std::chrono::year year(number(0));
  std::chrono::year_month_day day = year / std::chrono::month(number(1)) / number(2);
  if (ends_in_year && order == kUnknown) {
    parts = 1;
    if (!day.ok()) day = year / std::chrono::month(number(2)) / number(1);
  }
  return day.ok() ? std::optional(Date{day, parts, ends_in_year}) : std::nullopt;
}

std::string NameOfPeriod(std::string_view value, const std::optional<Date>& date, size_t parts) {
  if (date && date->parts >= parts) return date->Name(parts);
  if (date && date->ends_in_year) {
    throw FormatError(
        fmt::format("a date like {} may have its day or its month first", Quote(value)), 1,
        "say which with --date-order");
  }
  throw FormatError(fmt::format("{} is not a date such as 2021-03-04", Quote(value)), 1);
}

}  // namespace

std::string GroupOf(std::string_view value, const Grouping& grouping, char separator) {
  using enum Grouping::Kind;
  value = Stripped(value);
  std::optional<double> number = FiniteNumber(value);
  // pandas writes a column of whole numbers as 1990.0 if any is missing.
  if (number && value.ends_with(".0")) value.remove_suffix(2);
  const std::optional<Date> date = ParseDate(value, grouping.date_order);
  if (grouping.kind == kValue)
    return date && date->ends_in_year ? NameOfPeriod(value, date, 3) : Composed(value);
  if (IsMissing(value)) return "";
  if (grouping.kind != kWidth)
    return NameOfPeriod(value, date, grouping.kind == kYear ? 1 : grouping.kind == kMonth ? 2 : 3);
  if (separator == ';' && number && MayMarkThousands(value, '.'))
    throw AmbiguousNumber(value, '.', 1);
  if (separator == ';') number = NumberValue(value);
  if (!number && !date)
    throw FormatError(fmt::format("{} is neither a number nor a date", Quote(value)), 1);
  constexpr double kRounding = 1e-9;  // 0.3 / 0.1 is less than 3.
  const double place = number ? *number : static_cast<int>(date->day.year());
  return fmt::format("{:.15g}", std::floor(place / grouping.width + kRounding) * grouping.width);
}

GroupPlace PlaceOf(std::string_view group) {
  using enum GroupPlace::Kind;
  if (IsMissing(group)) return {kMissing};
  if (const std::optional<double> number = FiniteNumber(group)) return {kNumber, *number};
  const std::optional<Date> date = ParseDate(group, Grouping::DateOrder::kUnknown);
  if (!date || date->parts < 2) return {kText};
  return {kDate, static_cast<double>(std::chrono::sys_days(date->day).time_since_epoch().count())};
}

}  // namespace latent::formats
