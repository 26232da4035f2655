#include "lib/data/record_writer.h"

#include <utility>

#include "formats/text.h"
#include "formats/tsv.h"

namespace latent::data {

FileFormat FormatOf(const RecordLayout& layout, std::optional<FileFormat> named) {
  if (layout.kind == RecordLayout::Kind::kJson) return FileFormat::kJson;
  if (layout.kind != RecordLayout::Kind::kTable) return FileFormat::kText;
  const char separator = layout.header.separator;
  const bool has_tabs =
      separator == formats::kNoSeparator ? named == FileFormat::kTsv : separator == '\t';
  return has_tabs ? FileFormat::kTsv : FileFormat::kCsv;
}

RecordWriter::RecordWriter(FileFormat format, std::vector<std::string> names)
    : format_(format), names_(std::move(names)) {
  for (const std::string& name : names_) keys_.push_back(formats::JsonString(name) + ':');
}

void RecordWriter::AppendHeader(std::string& out) const {
  if (format_ != FileFormat::kJson) AppendRow(out, Names());
}

void RecordWriter::AppendRow(std::string& out, std::span<const Field> values) const {
  if (format_ == FileFormat::kJson) out += '{';
  AppendFields(out, values, SeparatorOf({}));
  out += format_ == FileFormat::kJson ? "}\n" : "\n";
}

void RecordWriter::AppendHeader(std::string& out, const RecordLayout& layout) const {
  if (layout.kind != RecordLayout::Kind::kTable) return;
  const std::string_view row = layout.header_row;
  const size_t end = row.find_last_not_of("\r\n") + 1;
  AppendRecord(out, layout, {.raw = row.substr(0, end), .line_end = row.substr(end)}, Names());
}

void RecordWriter::AppendRecord(std::string& out, const RecordLayout& layout, const Record& record,
                                std::span<const Field> values) const {
  const char separator = SeparatorOf(layout);
  const std::string_view raw = record.raw;
  const size_t end = format_ == FileFormat::kJson ? raw.rfind('}') : raw.find_last_not_of('\r') + 1;
  // The only cell of a row needed no quotes, until it was given neighbours.
  if (format_ != FileFormat::kJson && layout.header.separator == formats::kNoSeparator) {
    formats::AppendLoneCell(out, raw);
  } else {
    out += raw.substr(0, end);
  }
  out += separator;
  AppendFields(out, values, separator);
  out.append(raw.substr(end)).append(record.line_end);
}

char RecordWriter::SeparatorOf(const RecordLayout& layout) const {
  if (layout.header.separator != formats::kNoSeparator) return layout.header.separator;
  return format_ == FileFormat::kTsv ? '\t' : ',';
}

void RecordWriter::AppendFields(std::string& out, std::span<const Field> values,
                                char separator) const {
  for (size_t i = 0; i < values.size(); ++i) {
    const Field& value = values[i];
    const bool is_null = value.type == Field::Type::kNull || value.type == Field::Type::kMissing;
    if (i > 0) out += separator;
    if (format_ == FileFormat::kJson) {
      out += keys_[i];
      if (value.type == Field::Type::kString && value.raw.empty()) {
        formats::AppendJsonString(out, value.text);
      } else {
        out += is_null ? "null" : value.raw;
      }
    } else if (!is_null) {
      const std::string_view text = value.type == Field::Type::kString ? value.text : value.raw;
      (format_ == FileFormat::kTsv ? formats::AppendTsvField : formats::AppendCsvCell)(out, text);
    }
  }
}

std::vector<Field> RecordWriter::Names() const {
  std::vector<Field> names;
  names.reserve(names_.size());
  for (const std::string& name : names_) names.push_back(TextField(name));
  return names;
}

}  // namespace latent::data
