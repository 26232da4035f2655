#include "lib/data/parquet/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::data {
namespace {

using formats::Field;

template <class Narrow, class Wide>
std::string Spelt(std::string_view bytes) {
  formats::ByteReader value(bytes);
  return bytes.size() == sizeof(Narrow) ? fmt::to_string(value.Field<Narrow>("a value"))
                                        : fmt::to_string(value.Field<Wide>("a value"));
}

// ISO 8601.
std::string SpeltTime(const ParquetLeaf& leaf, std::string_view bytes) {
  formats::ByteReader value(bytes);
  const int64_t ticks = bytes.size() == sizeof(int32_t) ? value.Field<int32_t>("a value")
                                                        : value.Field<int64_t>("a value");
  const int64_t rest = (ticks % leaf.ticks_per_day + leaf.ticks_per_day) % leaf.ticks_per_day;
  const int64_t days = ticks / leaf.ticks_per_day - (ticks < 0 && rest > 0 ? 1 : 0);
  constexpr int64_t kMaxDays = 10'000'000;  // The calendar's years have 16 bits.
  if (std::abs(days) > kMaxDays) throw formats::FormatError("a date is out of range", 1);
  const std::chrono::year_month_day date(std::chrono::sys_days(std::chrono::days{days}));
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  const int64_t per_second = leaf.ticks_per_day / 86'400;
  if (per_second == 0) return text;
  const int64_t seconds = rest / per_second;
  text += fmt::format("T{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (rest % per_second != 0)
    text += '.' + fmt::to_string(per_second + rest % per_second).substr(1);
  return leaf.is_utc ? text + 'Z' : text;
}

Field ReadScalar(const ParquetLeaf& leaf, std::string_view bytes,
                 std::deque<std::string>& numbers) {
  const auto number = [&](std::string digits) {
    const std::string_view kept = numbers.emplace_back(std::move(digits));
    return Field{Field::Type::kNumber, kept, kept};
  };
  switch (leaf.type) {
    case ParquetLeaf::Type::kString:
      return {.type = Field::Type::kString, .text = bytes};
    case ParquetLeaf::Type::kSigned:
      return number(Spelt<int32_t, int64_t>(bytes));
    case ParquetLeaf::Type::kUnsigned:
      return number(Spelt<uint32_t, uint64_t>(bytes));
    case ParquetLeaf::Type::kReal: {
      std::string digits = Spelt<float, double>(bytes);
      const bool is_finite = digits.find('n') == std::string::npos;
      return is_finite ? number(std::move(digits)) : Field{Field::Type::kNull};
    }
    case ParquetLeaf::Type::kTime:
      return {.type = Field::Type::kString, .text = numbers.emplace_back(SpeltTime(leaf, bytes))};
    case ParquetLeaf::Type::kBoolean: {
      const std::string_view word = bytes.front() != 0 ? "true" : "false";
      return {Field::Type::kBoolean, word, word};
    }
    default:
      throw formats::FormatError(fmt::format("the column {} holds neither text nor plain numbers",
                                             formats::Quote(leaf.name)),
                                 1);
  }
}

void AddValue(ParquetColumn& column, const ParquetLeaf& leaf, std::string_view text,
              int16_t repetition = 0) {
  column.AddEntry(leaf.max_definition, repetition);
  if (leaf.type == ParquetLeaf::Type::kString) return column.AddBytes(text);
  std::string bytes;
  if (leaf.type == ParquetLeaf::Type::kReal) {
    formats::AppendField(bytes, formats::ParseNumber<double>(text).value());
  } else {
    formats::AppendField(bytes, formats::ParseNumber<int64_t>(text).value());
  }
  column.AddBytes(bytes);
}

// The leaf takes every `stride`th of a list's items, from `member` on.
void AddField(ParquetColumn& column, const ParquetLeaf& leaf, const Field& value, size_t member,
              size_t stride) {
  const bool is_null = value.type == Field::Type::kNull || value.type == Field::Type::kMissing;
  if (leaf.shape == ParquetLeaf::Shape::kScalar)
    return is_null ? column.AddEntry(leaf.max_definition - 1) : AddValue(column, leaf, value.text);
  if (value.items.empty()) return column.AddEntry(leaf.item_definition - (is_null ? 2 : 1));
  for (size_t item = member; item < value.items.size(); item += stride)
    AddValue(column, leaf, value.items[item], item == member ? 0 : 1);
}

}  // namespace

std::optional<size_t> FindLeaf(std::span<const ParquetLeaf> leaves, std::string_view name) {
  auto found = std::ranges::find(leaves, name, &ParquetLeaf::name);
  if (found == leaves.end()) {
    found = std::ranges::find_if(leaves, [&](const ParquetLeaf& leaf) {
      return leaf.name.starts_with(name) && leaf.name[name.size()] == '.';
    });
  }
  return found == leaves.end() ? std::nullopt : std::optional<size_t>(found - leaves.begin());
}

Field ReadField(std::string_view name, const ParquetLeaf& leaf, const ParquetColumn& column,
                size_t row, std::deque<std::string>& numbers) {
  if (name != leaf.name) return {Field::Type::kObject};
  auto [entry, value] = column.Start(row);
  const std::span<const int16_t> definitions = column.definitions();
  if (leaf.shape == ParquetLeaf::Shape::kScalar) {
    if (definitions[entry] < leaf.max_definition) return {Field::Type::kNull};
    return ReadScalar(leaf, column.Value(value), numbers);
  }
  if (definitions[entry] < leaf.item_definition - 1) return {Field::Type::kNull};
  Field list{.type = Field::Type::kArray, .is_nested = leaf.shape == ParquetLeaf::Shape::kNested};
  if (list.is_nested || definitions[entry] < leaf.item_definition) return list;
  for (const size_t end = column.Start(row + 1).entry; entry < end; ++entry) {
    const bool is_null = definitions[entry] < leaf.max_definition;
    list.items.push_back(is_null ? "" : ReadScalar(leaf, column.Value(value++), numbers).text);
  }
  return list;
}

ParquetRowWriter::ParquetRowWriter(const ParquetDecoder& input, std::vector<OutputField> added,
                                   const std::string& parent, std::string_view text_field)
    : added_(std::move(added)), text_leaf_(FindLeaf(input.leaves, text_field)) {
  try {
    encoder_ = input.MakeEncoder(added_, parent);
  } catch (const std::exception& error) {
    throw formats::FormatError("its schema cannot be written again: " +
                               formats::Printable(error.what()));
  }
}

void ParquetRowWriter::Append(ParquetRows& out, const ParquetRows& rows, size_t row,
                              std::span<const Field> values,
                              std::optional<std::string_view> new_text) const {
  const std::vector<ParquetLeaf>& leaves = encoder_->leaves;
  if (out.count++ == 0) out.columns = ParquetRows(leaves).columns;
  const size_t first_added = encoder_->first_added;
  for (size_t from = 0; from < rows.columns.size(); ++from) {
    const size_t to = from < first_added ? from : from + leaves.size() - rows.columns.size();
    const ParquetColumn& column = rows.columns[from];
    const bool is_sibling = from >= encoder_->first_sibling && from < first_added;
    if (new_text && from == text_leaf_) {
      AddValue(out.columns[to], leaves[to], *new_text);
    } else if (!is_sibling || column.definitions()[column.Start(row).entry] > 0) {
      out.columns[to].AddRows(column, row, row + 1);
    } else if (leaves[to].max_definition > 1) {
      out.columns[to].AddEntry(1);  // The null struct gains members, so its own become null.
    } else {
      throw formats::FormatError(
          fmt::format("no field can be added to a null struct whose member {} is required",
                      formats::Quote(leaves[to].name)),
          1);
    }
  }
  for (size_t to = first_added, i = 0; i < added_.size(); ++i) {
    const size_t members = std::max<size_t>(added_[i].members.size(), 1);
    for (size_t member = 0; member < members; ++member, ++to)
      AddField(out.columns[to], leaves[to], values[i], member, members);
  }
}

}  // namespace latent::data
