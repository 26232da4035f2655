#include "lib/lda/files/score_table.h"

#include <algorithm>
#include <cmath>

#include "formats/json_writer.h"
#include "lib/lda/files/table_row.h"

namespace latent::lda {

using Cell = ScoreTable::Cell;

Cell Cell::Text(std::string_view text) { return {std::string(text), formats::JsonString(text)}; }

Cell Cell::Words(const std::vector<std::string>& words) {
  return {fmt::to_string(fmt::join(words, " ")), formats::JsonStrings(words)};
}

Cell Cell::Number(std::optional<double> value, int decimals) {
  if (!value || !std::isfinite(*value)) return {"NA", "null"};
  const std::string text = fmt::format("{:.{}f}", *value, decimals);
  return {text, text, value};
}

std::string ScoreTable::Delimited(data::FileFormat format) const {
  std::string table = TableRow(format, columns);
  for (const std::vector<Cell>& row : rows) {
    std::vector<std::string> texts(row.size());
    std::ranges::transform(row, texts.begin(), &Cell::text);
    table += TableRow(format, texts);
  }
  return table;
}

std::string ScoreTable::Json() const {
  const auto object = [&](size_t row) {
    formats::JsonMembers members;
    for (size_t i = 0; i < columns.size(); ++i)
      members.push_back(formats::JsonMember(columns[i], rows[row][i].json));
    return formats::OnOneLine(members);
  };
  return formats::JsonArray(rows.size(), object, ", ");
}

}  // namespace latent::lda
