// The rows of the small tables that the tools print.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "formats/table.h"
#include "formats/tsv.h"
#include "lib/data/file_format.h"

namespace latent::lda {

// CSV if that is the format, and otherwise TSV. Either is safe to open in a spreadsheet.
inline std::string TableRow(data::FileFormat format, const std::vector<std::string>& cells) {
  const bool is_csv = format == data::FileFormat::kCsv;
  std::string row;
  for (const std::string& cell : cells) {
    (is_csv ? formats::AppendCsvCell : formats::AppendTsvField)(row, cell);
    row += is_csv ? ',' : '\t';
  }
  row.back() = '\n';
  return row;
}

inline std::string ScoreCell(std::optional<double> value) {
  return value ? fmt::format("{:.4f}", *value) : "NA";
}

}  // namespace latent::lda
