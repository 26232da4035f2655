// The one writer of records: new rows in a format of the user's choice, or the records that were
// read, with fields added in their own format.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/file_format.h"
#include "lib/data/output_field.h"
#include "lib/data/parquet/fields.h"
#include "lib/data/record.h"

namespace latent::data {

// A string is quoted and escaped as its format needs, and cannot become a formula. The `raw` of any
// other scalar is written as it is. A list has the members of all its objects in `items`, and in a
// table is those words between spaces. JSON leaves out a missing field; elsewhere it is null, which
// in a table is an empty cell.
inline Field TextField(std::string_view text) {
  return {.type = Field::Type::kString, .text = text};
}
inline Field NumberField(std::string_view digits) { return {Field::Type::kNumber, digits, digits}; }

// The values of one record's new fields, and the digits that they point to.
struct FieldValues {
  void Clear() {
    fields.clear();
    digits.clear();
  }

  std::vector<Field> fields;
  std::deque<std::string> digits;
};

// Records on their way to one output.
struct RecordBatch {
  size_t Bytes() const { return bytes.size() + rows.Bytes(); }
  void Clear();

  std::string bytes;
  ParquetRows rows;  // For Parquet, in place of the bytes.
  bool is_packed = false;
  std::unique_ptr<ParquetGroup> group;  // The rows, once they are packed.
};

// The format that records keep when they are passed on. A table of one column takes the format
// `named` by the output, if that is CSV or TSV.
FileFormat FormatOf(const RecordLayout& layout, std::optional<FileFormat> named = std::nullopt);

// Threads may share one.
class RecordWriter {
 public:
  struct Options {
    std::vector<OutputField> fields;  // Those that are written or added.
    // Records that are passed on get the fields inside the object or struct of this name, if any.
    // In a table, it opens the names of the new columns.
    std::string parent;
    std::string text_field;  // The one that Append can replace.
    bool keeps_byte_order_mark = false;
  };

  // With a layout, records are passed on with nothing else in them changed, and `format` is that of
  // the layout. Without one, they are new rows of kJson, kCsv or kTsv. kText takes no fields.
  RecordWriter(FileFormat format, std::shared_ptr<const RecordLayout> layout, Options options);

  FileFormat format() const { return format_; }
  // Null unless the format is Parquet.
  const ParquetEncoder* encoder() const { return parquet_ ? &parquet_->encoder() : nullptr; }

  // Whether new text would get an apostrophe before it.
  bool Guards(std::string_view new_text) const;

  std::string Header() const;
  // Throws a FormatError if the record cannot take the values.
  void Append(RecordBatch& out, const Record& record, std::span<const Field> values,
              std::optional<std::string_view> new_text = std::nullopt) const;
  // Appends a sound record in place of one that could not be read, with its bytes as the text.
  void AppendUnreadable(RecordBatch& out, const Record& record,
                        std::span<const Field> values) const;

 private:
  void AppendObject(std::string& out, const Record& record, std::span<const Field> values,
                    std::optional<std::string_view> new_text) const;
  void AppendRow(std::string& out, std::string_view row, std::span<const Field> values,
                 std::optional<std::string_view> new_text) const;
  void AppendMembers(std::string& out, std::span<const Field> values) const;
  void AppendCells(std::string& out, std::span<const Field> values) const;

  FileFormat format_;
  std::shared_ptr<const RecordLayout> layout_;
  Options options_;
  char separator_;
  size_t text_column_ = 0;
  std::vector<std::string> keys_;  // The names as JSON, each with its colon.
  std::optional<ParquetRowWriter> parquet_;
};

}  // namespace latent::data
