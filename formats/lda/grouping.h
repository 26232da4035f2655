// The groups into which the values of a column fall: each value, ranges of numbers, or periods.
#pragma once

#include <string>
#include <string_view>

namespace latent::formats {

struct Grouping {
  enum class Kind { kValue, kWidth, kYear, kMonth, kDay };

  Kind kind = Kind::kValue;
  double width = 0;  // Of a range of numbers, or of the years of dates.
};

// The name of the value's group: the value itself, the start of its range, or its period as in
// "2021-03". An empty value is a group of its own. Only a date that opens with its year is read,
// since 3/4/2021 has two meanings; anything else is a FormatError.
std::string GroupOf(std::string_view value, const Grouping& grouping);

// Numbers by their values, then text by its bytes, and the empty name last.
struct GroupOrder {
  bool operator()(const std::string& a, const std::string& b) const;
};

}  // namespace latent::formats
