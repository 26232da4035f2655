// A table for a terminal.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "formats/text.h"

namespace latent::formats {

using TextTable = std::vector<std::vector<std::string>>;

// Each cell is made printable, and padded to the width of its column.
inline std::string Aligned(TextTable rows) {
  std::vector<size_t> widths;
  for (std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], (row[i] = Printable(row[i])).size());
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      text += i + 1 < row.size() ? fmt::format("{:{}}  ", row[i], widths[i]) : row[i];
    text += '\n';
  }
  return text;
}

}  // namespace latent::formats
