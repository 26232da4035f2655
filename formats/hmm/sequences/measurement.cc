#include "formats/hmm/sequences/measurement.h"

#include <cmath>
#include <optional>
#include <string>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/text.h"

namespace latent::formats {

double ParseMeasurement(std::string_view text, Density::Type type, char separator) {
  if (text.size() == 1 && text[0] >= '0' && text[0] <= '9') return text[0] - '0';
  if (const std::optional<double> value = ParseNumber<double>(text)) return *value;
  text = Stripped(text);
  if (text.empty() || IsMissingMark(text)) return NAN;
  if (type == Density::Type::kBernoulli) {
    if (const std::string word = LowerCase(text); word == "true" || word == "false")
      return word == "true" ? 1 : 0;
  }
  const std::optional<double> value = NumberValue(text);
  if (!value) throw FormatError(Quote(text) + " is not a number", 1);
  const size_t comma = text.find(',');
  const size_t first = text.find_first_not_of("+-");
  if (separator != ';' && comma != std::string_view::npos && comma + 4 == text.size() &&
      comma - first <= 3 && text[first] != '0') {
    throw FormatError("the comma in " + Quote(text) + " may mark thousands or a fraction", 1,
                      "save the numbers with a point, and without grouping");
  }
  return *value;
}

}  // namespace latent::formats
