// The columns of a Parquet row as the fields of a record, and back.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_record.h"
#include "lib/data/parquet/library.h"

namespace latent::data {

// The first leaf of the column or struct with this name, such as "meta.text".
std::optional<size_t> FindLeaf(std::span<const ParquetLeaf> leaves, std::string_view name);

// The field `name`, of which this is the first leaf. Its views point into the column and into
// `numbers`. Throws a FormatError for a value that has no spelling here, such as a decimal.
formats::Field ReadField(std::string_view name, const ParquetLeaf& leaf,
                         const ParquetColumn& column, size_t row, std::deque<std::string>& numbers);

// Copies rows, with fields added. Threads may share one.
class ParquetRowWriter {
 public:
  // `text_field` names the column that Append can replace. Throws a FormatError.
  ParquetRowWriter(const ParquetDecoder& input, std::vector<OutputField> added,
                   const std::string& parent, std::string_view text_field);

  const ParquetEncoder& encoder() const { return *encoder_; }

  // Throws a FormatError if the parent is null, and has a member that cannot be.
  void Append(ParquetRows& out, const ParquetRows& rows, size_t row,
              std::span<const formats::Field> values,
              std::optional<std::string_view> new_text) const;

 private:
  std::vector<OutputField> added_;
  std::unique_ptr<ParquetEncoder> encoder_;
  std::optional<size_t> text_leaf_;
};

}  // namespace latent::data
