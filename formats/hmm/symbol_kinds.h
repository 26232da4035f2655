// The symbols that mean more than their spelling: numbers, marks for missing values, and bases.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace latent::formats {

// The plainest spelling of a whole number, of any size: "1" for 01, +1, 1.0 and 1e0.
std::optional<std::string> WholeNumber(std::string_view symbol);

// What an empty cell is stored as.
inline constexpr std::string_view kMissingMark = "NA";

// Whether the symbol is NA, NaN or the like, in any case.
bool IsMissingMark(std::string_view symbol);

// Whether these one-character symbols are the four bases of DNA or RNA in either case, with no
// others but ambiguity codes and the signs for masked bases and gaps.
bool AreBases(std::string_view letters);

// Whether the symbol is one of IUPAC's codes for an uncertain base, such as N.
bool IsAmbiguityCode(std::string_view symbol);

}  // namespace latent::formats
