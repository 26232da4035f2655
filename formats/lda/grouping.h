// The groups into which the values of a column fall: each value, ranges of numbers, or periods.
#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace latent::formats {

struct Grouping {
  enum class Kind { kValue, kWidth, kYear, kMonth, kDay };
  // Of a date that ends in its year. One with dots, such as 3.4.2021, has its day first.
  enum class DateOrder { kUnknown, kDayFirst, kMonthFirst };

  Kind kind = Kind::kValue;
  double width = 0;  // Of a range of numbers, or of the years of dates.
  DateOrder date_order = DateOrder::kUnknown;
};

// The name of the value's group: the value itself, the start of its range, or a date or a period as
// in "2021-03". Missing values are a group of their own. A value that does not suit the grouping is
// a FormatError, as is 3/4/2021 where its two meanings matter. In a table whose `separator` is a
// semicolon, numbers have decimal commas.
std::string GroupOf(std::string_view value, const Grouping& grouping, char separator = ',');

// Where a group lies on an axis.
struct GroupPlace {
  enum class Kind { kNumber, kDate, kText, kMissing };

  Kind kind;
  double at = 0;  // The number, or the days since 1970.

  auto operator<=>(const GroupPlace&) const = default;
};

GroupPlace PlaceOf(std::string_view group);

}  // namespace latent::formats
