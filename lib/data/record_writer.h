// The one writer of records: new rows in a format of the user's choice, or the records that were
// read, with fields added in their own format.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/file_format.h"
#include "lib/data/record.h"

namespace latent::data {

// A string is quoted and escaped as its format needs, and cannot become a formula. The `raw` of any
// other field is written as it is. In a table, null is an empty cell.
inline Field TextField(std::string_view text) {
  return {.type = Field::Type::kString, .text = text};
}
inline Field NumberField(std::string_view digits) { return {Field::Type::kNumber, digits, digits}; }

// The format that records keep when they are passed on. A table of one column takes the format
// `named` by the output, if that is CSV or TSV.
FileFormat FormatOf(const RecordLayout& layout, std::optional<FileFormat> named = std::nullopt);

// Threads may share one.
class RecordWriter {
 public:
  // `format` is kJson, kCsv or kTsv, and `names` are those of the fields that are written or added.
  RecordWriter(FileFormat format, std::vector<std::string> names);

  // New rows. JSON has no header.
  void AppendHeader(std::string& out) const;
  void AppendRow(std::string& out, std::span<const Field> values) const;

  // Records that were read, with nothing else in them changed. `format` must be FormatOf(layout).
  void AppendHeader(std::string& out, const RecordLayout& layout) const;
  void AppendRecord(std::string& out, const RecordLayout& layout, const Record& record,
                    std::span<const Field> values) const;

 private:
  char SeparatorOf(const RecordLayout& layout) const;
  void AppendFields(std::string& out, std::span<const Field> values, char separator) const;
  std::vector<Field> Names() const;

  FileFormat format_;
  std::vector<std::string> names_;
  std::vector<std::string> keys_;  // The names as JSON, each with its colon.
};

}  // namespace latent::data
