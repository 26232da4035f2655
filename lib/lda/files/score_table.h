// A small table of names and scores, which can be written as TSV, CSV or JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/file_format.h"

namespace latent::lda {

struct ScoreTable {
  struct Cell {
    static Cell Text(std::string_view text);
    static Cell Words(const std::vector<std::string>& words);
    // Nothing is NA in a table, and null in JSON.
    static Cell Number(std::optional<double> value, int decimals = 4);

    std::string text;
    std::string json;
    std::optional<double> value;
  };

  std::string Delimited(data::FileFormat format) const;
  std::string Json() const;  // An array, with an object for each row.

  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

}  // namespace latent::lda
