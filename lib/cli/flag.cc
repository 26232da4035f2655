#include "lib/cli/flag.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <sstream>

#include "formats/format_error.h"
#include "formats/table.h"
#include "formats/text.h"

namespace latent::cli {
namespace {

template <class T>
std::string DescribeRange(Range range) {
  const char* kind = std::is_integral_v<T> ? "a whole number" : "a number";
  const double least = std::max<double>(range.least, std::numeric_limits<T>::lowest());
  const bool has_least = least == range.least || std::is_unsigned_v<T>;
  const std::string floor = least == kAboveZero ? "above 0" : fmt::format("of at least {}", least);
  if (range.most < Range().most)
    return fmt::format("{} {} and at most {}", kind, floor, range.most);
  return has_least && least > Range().least ? fmt::format("{} {}", kind, floor) : kind;
}

}  // namespace

std::vector<std::string> Flag::Spellings() const {
  std::vector<std::string> spellings;
  std::istringstream list(names);
  for (std::string spelling; std::getline(list, spelling, ',');) spellings.push_back(spelling);
  return spellings;
}

std::string Flag::Description() const {
  if (required) return is_positional() ? help : help + " (required)";
  return shown_default.empty() ? help : fmt::format("{} (default: {})", help, shown_default);
}

template <class T>
T ParseInRange(std::string_view text, Range range) {
  const std::optional<T> value = formats::ParseNumber<T>(text);
  if (value && *value >= range.least && *value <= range.most) return *value;
  const bool overflows = !value && formats::ParseNumber<long double>(text) >
                                       static_cast<long double>(std::numeric_limits<T>::max());
  if (overflows && range.most == Range().most) {
    throw UsageError(fmt::format("{} is too large", formats::Quote(text)));
  }
  throw UsageError(
      fmt::format("expected {}, not {}", DescribeRange<T>(range), formats::Quote(text)));
}

template int32_t ParseInRange(std::string_view, Range);
template int64_t ParseInRange(std::string_view, Range);
template uint32_t ParseInRange(std::string_view, Range);
template uint64_t ParseInRange(std::string_view, Range);
template float ParseInRange(std::string_view, Range);
template double ParseInRange(std::string_view, Range);

size_t ParseChoice(std::string_view text, const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), text);
  if (found != choices.end()) return found - choices.begin();
  throw UsageError(
      fmt::format("expected one of {}, not {}", fmt::join(choices, ", "), formats::Quote(text)));
}

std::vector<std::string> ParseList(std::string_view text) {
  try {
    formats::RowSplitter splitter;
    const std::span<const std::string_view> values = splitter.Split(text, ',');
    if (std::ranges::count(values, "") > 0) throw UsageError("a value is empty");
    return {values.begin(), values.end()};
  } catch (const formats::FormatError& error) {
    throw UsageError(error.what());
  }
}

const std::string& CheckedPath(const std::string& path) {
  if (path.empty()) throw UsageError("the file name is empty");
  return path;
}

}  // namespace latent::cli
