#include "lib/hmm/files/series/record_cells.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/hmm/sequences/row_writer.h"
#include "lib/data/parquet/fields.h"

namespace latent::hmm {

using Kind = data::RecordLayout::Kind;

RecordCells::RecordCells(const data::RecordLayout& layout, const std::vector<std::string>& keys,
                         char separator)
    : layout_(layout),
      keys_(keys),
      separator_(separator == ',' && layout.header.separator == ';' ? ';' : separator) {
  if (layout.kind == Kind::kJson) json_ = std::make_unique<formats::JsonRecordParser>(keys);
}

std::string RecordCells::Header() {
  if (layout_.kind == Kind::kTable) {
    // A spreadsheet needs the mark to know that the text is UTF-8.
    std::string header = layout_.has_byte_order_mark ? "\uFEFF" : "";
    AppendRow(header, layout_.header_row);
    return header;
  }
  std::vector<std::string> names = keys_;
  if (layout_.parquet) {
    for (const data::ParquetLeaf& leaf : layout_.parquet->leaves) names.push_back(leaf.name);
  }
  return formats::JoinCells(names, separator_);
}

void RecordCells::Append(std::string& out, const data::Record& record) {
  if (layout_.kind == Kind::kTable) return AppendRow(out, record.raw);
  if (json_) {
    for (const data::Field& field : json_->Parse(record.raw)) AppendField(out, field);
  } else {
    numbers_.clear();
    for (size_t i = 0; const data::ParquetLeaf& leaf : layout_.parquet->leaves) {
      AppendField(
          out, data::ReadField(leaf.name, leaf, record.rows->columns[i++], record.line, numbers_));
    }
  }
  if (!out.empty()) out.pop_back();
}

void RecordCells::AppendRow(std::string& out, std::string_view row) {
  row = row.substr(0, row.find_last_not_of("\r\n") + 1);
  const char stored = layout_.header.separator;
  if (stored == separator_) {
    out += row;
    return;
  }
  for (const std::string_view cell : splitter_.Split(row, stored)) {
    formats::AppendCell(out, cell, separator_);
    out += separator_;
  }
  out.pop_back();
}

// With the separator after it.
void RecordCells::AppendField(std::string& out, const data::Field& field) const {
  using Type = data::Field::Type;
  if (field.is_nested) throw formats::FormatError("a list of lists or objects fits no cell", 1);
  if (field.type == Type::kArray) {
    formats::AppendCell(out, fmt::to_string(fmt::join(field.items, " ")), separator_);
  } else if (field.type != Type::kNull) {
    formats::AppendCell(out, field.type == Type::kString ? field.text : field.raw, separator_);
  }
  out += separator_;
}

}  // namespace latent::hmm
