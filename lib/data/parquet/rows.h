// Rows of a Parquet file as the format has them: for each leaf of the schema, definition levels,
// repetition levels and physical values. So a column of any type can be passed on unchanged.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::data {

struct ParquetLeaf {
  enum class Type { kString, kSigned, kUnsigned, kReal, kBoolean, kTime, kOther };
  enum class Shape { kScalar, kList, kNested };

  std::string name;  // With a dot after each struct above it. It stops at a list or a map.
  Type type = Type::kOther;
  Shape shape = Shape::kScalar;
  size_t width = 0;           // Of each value, or 0 if they vary.
  int64_t ticks_per_day = 0;  // Of a date or a time, which counts from 1970.
  bool is_utc = false;
  int16_t max_definition = 0;
  int16_t item_definition = 0;  // The least level at which its list is not empty.
};

// An entry is a pair of levels. Only one with the highest definition level has a value.
class ParquetColumn {
 public:
  struct Place {
    size_t entry;
    size_t value;
  };

  explicit ParquetColumn(const ParquetLeaf& leaf)
      : width_(leaf.width), max_definition_(leaf.max_definition) {}

  size_t rows() const { return starts_.size(); }
  size_t values() const { return values_; }
  std::span<const int16_t> definitions() const { return definitions_; }
  std::span<const int16_t> repetitions() const { return repetitions_; }
  std::string_view bytes() const { return bytes_; }

  // Where the row starts, or for rows() where the column ends.
  Place Start(size_t row) const {
    return row < rows() ? starts_[row] : Place{definitions_.size(), values_};
  }
  std::string_view Value(size_t value) const {
    return bytes().substr(Offset(value), Offset(value + 1) - Offset(value));
  }

  // A repetition level of 0 starts a row.
  void AddEntry(int16_t definition, int16_t repetition = 0) {
    if (repetition == 0) starts_.push_back({definitions_.size(), values_});
    definitions_.push_back(definition);
    repetitions_.push_back(repetition);
    values_ += definition == max_definition_ ? 1 : 0;
  }
  // The next value, or any number of them if they have one width.
  void AddBytes(std::string_view bytes) {
    bytes_ += bytes;
    if (width_ == 0) ends_.push_back(bytes_.size());
  }

  void AddRows(const ParquetColumn& from, size_t first, size_t end);
  // Keeps so many rows.
  void Truncate(size_t count);

 private:
  size_t Offset(size_t value) const {
    return width_ > 0 || value == 0 ? value * width_ : ends_[value - 1];
  }

  size_t width_;
  int16_t max_definition_;
  std::vector<int16_t> definitions_;
  std::vector<int16_t> repetitions_;
  std::vector<Place> starts_;
  size_t values_ = 0;
  std::string bytes_;
  std::vector<size_t> ends_;  // Of the values, if their widths vary.
};

struct ParquetRows {
  ParquetRows() = default;
  explicit ParquetRows(std::span<const ParquetLeaf> leaves)
      : columns(leaves.begin(), leaves.end()) {}

  size_t Bytes() const;  // Roughly, in memory.
  void Add(const ParquetRows& more);
  void Clear();

  size_t count = 0;
  std::vector<ParquetColumn> columns;  // One for each leaf. It is empty if it was not asked for.
};

}  // namespace latent::data
