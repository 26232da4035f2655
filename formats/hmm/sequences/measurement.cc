#include "formats/hmm/sequences/measurement.h"

#include <cmath>
#include <optional>
#include <string>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/local_number.h"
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
  if (separator != ';' && MayMarkThousands(text, ',')) throw AmbiguousNumber(text, ',', 1);
  return *value;
}

void PointWatch::See(std::string_view number) {
  if (is_decimal_ || number.find('.') == std::string_view::npos) return;
  is_decimal_ = !MayMarkThousands(Stripped(number), '.');
  if (doubtful_.empty()) doubtful_ = number;
}

void PointWatch::Conclude() const {
  if (!doubtful_.empty() && !is_decimal_) throw AmbiguousNumber(doubtful_, '.', 0);
}

}  // namespace latent::formats
