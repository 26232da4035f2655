#include "lib/data/record.h"

#include <fmt/format.h>

namespace latent::data {

std::vector<std::string> RequiredFields(const RecordInputs& inputs, const RecordRequest& request) {
  std::vector<std::string> fields = inputs.fields;
  fields.insert(fields.end(), request.value_fields.begin(), request.value_fields.end());
  if (!inputs.id_field.empty() && fields.empty())
    throw formats::OptionError("only records with fields have an id field",
                               formats::Restatement{"--id-field needs --field"});
  if (inputs.plain && !fields.empty())
    throw formats::OptionError("plain text has no fields",
                               formats::Restatement{"choose --plain or --field, not both"});
  if (!inputs.id_field.empty()) fields.push_back(inputs.id_field);
  return fields;
}

DataError RecordBlock::ErrorIn(const Record& record, const formats::FormatError& error) const {
  if (!files.empty()) return {record.raw, error.what(), error.remedy()};
  if (!layout->parquet && !layout->is_converted)
    return lines.ErrorAt(record.line, error.what(), error.remedy());
  return {lines.file,
          fmt::format("{} {}: {}", layout->parquet ? "row" : "record",
                      lines.lines_read_before + record.line + 1, error.what()),
          error.remedy()};
}

}  // namespace latent::data
