// Numbers as spreadsheets save them, where a point or a comma may mark a fraction or thousands.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/format_error.h"

namespace latent::formats {

// The value of a finite number, which may have a decimal comma.
std::optional<double> NumberValue(std::string_view text);

// Whether `sign` stands where it could group digits, as in 1.250.
bool MayMarkThousands(std::string_view number, char sign);

// The refusal of such a number.
FormatError AmbiguousNumber(std::string_view number, char sign, uint64_t line);

}  // namespace latent::formats
