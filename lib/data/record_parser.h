// Turns a block into its records.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/record.h"
#include "lib/io/context.h"

namespace latent::data {

class RecordParser {
 public:
  using Consumer = std::function<void(const Record& record)>;

  RecordParser(const RecordInputs& inputs, const RecordRequest& request, io::Context& context);

  // Hands over the block's records in order, and returns the counts of good and bad ones. A record
  // is bad if it cannot be read, or if `consume` throws a FormatError. That is a DataError with its
  // file and line, unless the policy is to skip: then `skip` gets its `raw`, `line_end` and `rows`.
  ErrorCounter Parse(const RecordBlock& block, const Consumer& consume, const Consumer& skip = {});

 private:
  std::optional<DataError> Decode(const RecordBlock& block);
  void ReadFile(const RecordBlock::File& file, Record& record);
  void ReadObject(Record& record);
  void ReadRow(const RecordLayout& layout, Record& record);
  void ReadParquetRow(const RecordLayout& layout, Record& record);
  void FindColumns(const std::shared_ptr<const RecordLayout>& layout);
  void PickFields(std::span<const Field> fields, Record& record);
  void RequireValid(std::string_view text);

  const RecordInputs& inputs_;
  const RecordRequest& request_;
  io::Context& context_;
  // The RequiredFields, and for JSON the added fields and any parent.
  std::vector<std::string> names_;
  size_t required_;  // How many of `names_` a record must have.
  std::unique_ptr<formats::JsonRecordParser> json_;
  formats::RowSplitter splitter_;
  std::shared_ptr<const RecordLayout> table_;
  std::vector<size_t> columns_;  // The column or leaf of `table_` for each required name.
  std::vector<Field> cells_;
  std::shared_ptr<const ParquetRows> rows_;
  std::deque<std::string> numbers_;
  std::string text_;
  SkipCause suspected_ = SkipCause::kFile;  // If the step under way should fail.
};

}  // namespace latent::data
