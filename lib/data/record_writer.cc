#include "lib/data/record_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "formats/text.h"
#include "formats/tsv.h"

namespace latent::data {
namespace {

using Kind = RecordLayout::Kind;
using Type = Field::Type;

void AppendJsonList(std::string& out, const OutputField& field,
                    std::span<const std::string_view> items) {
  out += '[';
  for (size_t item = 0; item < items.size();) {
    out += item == 0 ? "{" : ",{";
    for (const auto& [name, type] : field.members) {
      formats::AppendJsonString(out, name);
      out += ':';
      if (type == OutputField::Type::kString) {
        formats::AppendJsonString(out, items[item++]);
      } else {
        out += items[item++];
      }
      out += ',';
    }
    out.back() = '}';
  }
  out += ']';
}

}  // namespace

void RecordBatch::Clear() {
  bytes.clear();
  rows.Clear();
  is_packed = false;
  group.reset();
}

FileFormat FormatOf(const RecordLayout& layout, std::optional<FileFormat> named) {
  if (layout.kind == Kind::kJson) return FileFormat::kJson;
  if (layout.kind == Kind::kParquet) return FileFormat::kParquet;
  if (layout.kind != Kind::kTable) return FileFormat::kText;
  const char separator = layout.header.separator;
  const bool has_tabs =
      separator == formats::kNoSeparator ? named == FileFormat::kTsv : separator == '\t';
  return has_tabs ? FileFormat::kTsv : FileFormat::kCsv;
}

RecordWriter::RecordWriter(FileFormat format, std::shared_ptr<const RecordLayout> layout,
                           Options options)
    : format_(format),
      layout_(std::move(layout)),
      options_(std::move(options)),
      separator_(format == FileFormat::kTsv ? '\t' : ',') {
  for (const OutputField& field : options_.fields)
    keys_.push_back(formats::JsonString(field.name) + ':');
  if (layout_ && layout_->kind == Kind::kTable) {
    if (layout_->header.separator != formats::kNoSeparator) separator_ = layout_->header.separator;
    text_column_ = layout_->header.Find(options_.text_field).value_or(0);
  }
  if (format == FileFormat::kParquet)
    parquet_.emplace(*layout_->parquet, options_.fields, options_.parent, options_.text_field);
}

bool RecordWriter::Guards(std::string_view new_text) const {
  return layout_->kind == Kind::kTable && formats::OpensLikeFormula(formats::Trimmed(new_text));
}

std::string RecordWriter::Header() const {
  if (format_ != FileFormat::kCsv && format_ != FileFormat::kTsv) return "";
  const std::string prefix = options_.parent.empty() ? "" : options_.parent + '.';
  FieldValues names;
  for (const OutputField& field : options_.fields)
    names.fields.push_back(TextField(names.digits.emplace_back(prefix + field.name)));
  const std::string_view row = layout_ ? std::string_view(layout_->header_row) : "";
  const size_t end = row.find_last_not_of("\r\n") + 1;
  RecordBatch header;
  if (options_.keeps_byte_order_mark && layout_->has_byte_order_mark) header.bytes = "\uFEFF";
  Append(header, {.raw = row.substr(0, end), .line_end = row.substr(end)}, names.fields);
  return header.bytes;
}

void RecordWriter::Append(RecordBatch& out, const Record& record, std::span<const Field> values,
                          std::optional<std::string_view> new_text) const {
  if (parquet_) return parquet_->Append(out.rows, *record.rows, record.line, values, new_text);
  std::string& bytes = out.bytes;
  if (format_ == FileFormat::kText) {
    bytes += record.raw;
  } else if (format_ == FileFormat::kJson) {
    layout_ ? AppendObject(bytes, record, values, new_text) : AppendMembers(bytes += '{', values);
    if (!layout_) bytes += '}';
  } else {
    layout_ ? AppendRow(bytes, record.raw, values, new_text) : AppendCells(bytes, values);
  }
  bytes += layout_ ? record.line_end : "\n";
}

void RecordWriter::AppendUnreadable(RecordBatch& out, const Record& record,
                                    std::span<const Field> values) const {
  if (parquet_ || format_ == FileFormat::kText) return Append(out, record, values);
  std::string raw;
  if (format_ == FileFormat::kJson) {
    raw = fmt::format("{{{}:{}}}", formats::JsonString(options_.text_field),
                      formats::JsonString(record.raw));
  } else {
    raw.append(text_column_, separator_);
    formats::AppendCsvCell(raw, record.raw);
    raw.append(layout_->header.names.size() - 1 - text_column_, separator_);
  }
  Append(out, {.raw = raw, .line_end = record.line_end}, values);
}

void RecordWriter::AppendObject(std::string& out, const Record& record,
                                std::span<const Field> values,
                                std::optional<std::string_view> new_text) const {
  // Copies a stretch of the record, in which the old text gives way to any new one.
  const auto copy = [&](const char* begin, const char* end) {
    if (const std::string_view old = record.raw_text;
        new_text && old.begin() >= begin && old.end() <= end) {
      formats::AppendJsonString(out.append(begin, old.begin()), *new_text);
      begin = old.end();
    }
    out.append(begin, end);
  };
  const std::string_view parent = record.raw_parent;
  const char* resume = parent.empty() ? record.raw.begin() + record.raw.rfind('}') : parent.end();
  if (parent == "null") {
    copy(record.raw.begin(), parent.begin());
    AppendMembers(out += '{', values);
    out += '}';
  } else if (!parent.empty()) {
    copy(record.raw.begin(), --resume);
    if (formats::Trimmed(parent.substr(1)) != "}") out += ',';
    AppendMembers(out, values);
  } else if (!options_.parent.empty()) {
    copy(record.raw.begin(), resume);
    formats::AppendJsonString(out += ',', options_.parent);
    AppendMembers(out += ":{", values);
    out += '}';
  } else {
    copy(record.raw.begin(), resume);
    AppendMembers(out += ',', values);
  }
  copy(resume, record.raw.end());
}

void RecordWriter::AppendRow(std::string& out, std::string_view row, std::span<const Field> values,
                             std::optional<std::string_view> new_text) const {
  const size_t end = row.find_last_not_of('\r') + 1;
  const char old_separator = layout_->header.separator;
  if (new_text) {
    const std::string_view cell =
        formats::StoredCell(row.substr(0, end), old_separator, text_column_);
    formats::AppendCsvCell(out.append(row.begin(), cell.begin()), *new_text);
    out.append(cell.end(), row.begin() + end);
  } else if (old_separator == formats::kNoSeparator) {
    // The only cell of a row needed no quotes, until it was given neighbours.
    formats::AppendLoneCell(out, row);
  } else {
    out += row.substr(0, end);
  }
  AppendCells(out += separator_, values);
  out += row.substr(end);
}

void RecordWriter::AppendMembers(std::string& out, std::span<const Field> values) const {
  const size_t start = out.size();
  for (size_t i = 0; i < values.size(); ++i) {
    const Field& value = values[i];
    if (value.type == Type::kMissing) continue;
    if (out.size() > start) out += ',';
    out += keys_[i];
    if (value.type == Type::kArray) {
      AppendJsonList(out, options_.fields[i], value.items);
    } else if (value.type == Type::kString && value.raw.empty()) {
      formats::AppendJsonString(out, value.text);
    } else {
      out += value.type == Type::kNull ? "null" : value.raw;
    }
  }
}

void RecordWriter::AppendCells(std::string& out, std::span<const Field> values) const {
  const auto append =
      format_ == FileFormat::kTsv ? formats::AppendTsvField : formats::AppendCsvCell;
  for (const Field& value : values) {
    if (&value != values.data()) out += separator_;
    if (value.type == Type::kArray) {
      append(out, fmt::to_string(fmt::join(value.items, " ")));
    } else if (value.type != Type::kNull && value.type != Type::kMissing) {
      append(out, value.type == Type::kString ? value.text : value.raw);
    }
  }
}

}  // namespace latent::data
