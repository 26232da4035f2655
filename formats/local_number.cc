#include "formats/local_number.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "formats/text.h"

namespace latent::formats {

std::optional<double> NumberValue(std::string_view text) {
  std::string plain(text);
  constexpr std::string_view kMinusSign = "−";
  if (plain.starts_with(kMinusSign)) plain.replace(0, kMinusSign.size(), "-");
  std::ranges::replace(plain, ',', '.');
  const std::optional<double> value = ParseNumber<double>(plain);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool MayMarkThousands(std::string_view number, char sign) {
  const size_t place = number.find(sign);
  const size_t first = number.find_first_not_of("+-");
  return place != std::string_view::npos && place + 4 == number.size() && place - first - 1 < 3 &&
         number[first] != '0';
}

FormatError AmbiguousNumber(std::string_view number, char sign, uint64_t line) {
  const bool is_comma = sign == ',';
  return FormatError(fmt::format("the {} in {} may mark thousands or a fraction",
                                 is_comma ? "comma" : "point", Quote(number)),
                     line,
                     is_comma
                         ? "save the numbers with a point, and without grouping"
                         : "save the numbers without grouping, or with commas between the cells");
}

}  // namespace latent::formats
