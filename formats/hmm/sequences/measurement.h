// The numbers of a series, as tables and scripts spell them.
#pragma once

#include <string>
#include <string_view>

#include "formats/hmm/density.h"

namespace latent::formats {

// An empty cell, and NA and the like, are NaN. True and false are marks. Throws a FormatError for
// line 1 if the text is no number, or has a comma that may mark thousands, as it may in 1,234
// unless semicolons are the table's `separator`.
double ParseMeasurement(std::string_view text, Density::Type type, char separator);

// In a table with semicolons, the point in 1.250 may mark thousands.
class PointWatch {
 public:
  void See(std::string_view number);
  // Throws a FormatError if some point may, and none was plainly a decimal one.
  void Conclude() const;

 private:
  std::string doubtful_;
  bool is_decimal_ = false;
};

}  // namespace latent::formats
