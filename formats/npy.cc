#include "formats/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "formats/bytes.h"
#include "formats/file_kind.h"
#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

// The header is a Python dictionary. Without its blanks and with one kind of quote, this is the
// value that follows `key`, up to any of the characters that may `close` it.
std::string_view ValueOf(std::string_view header, std::string_view key, std::string_view close) {
  const size_t start = header.find(key);
  if (start == std::string_view::npos) throw FormatError("damaged: the header is not NumPy's");
  header.remove_prefix(start + key.size());
  return header.substr(0, header.find_first_of(close));
}

template <class Value>
void ConvertAll(std::string_view values, char* doubles, size_t stride) {
  for (size_t i = 0; i < values.size() / sizeof(Value); ++i) {
    Value value;
    std::memcpy(&value, values.data() + i * sizeof(Value), sizeof(Value));
    const auto converted = static_cast<double>(value);
    std::memcpy(doubles + i * stride * sizeof(double), &converted, sizeof(double));
  }
}

struct ValueType {
  std::string_view name;
  void (*convert)(std::string_view values, char* doubles, size_t stride);
};
constexpr auto kTypes = std::to_array<ValueType>({{"<f8", ConvertAll<double>},
                                                  {"<f4", ConvertAll<float>},
                                                  {"<i8", ConvertAll<int64_t>},
                                                  {"<i4", ConvertAll<int32_t>},
                                                  {"<i2", ConvertAll<int16_t>},
                                                  {"|i1", ConvertAll<int8_t>},
                                                  {"<u8", ConvertAll<uint64_t>},
                                                  {"<u4", ConvertAll<uint32_t>},
                                                  {"<u2", ConvertAll<uint16_t>},
                                                  {"|u1", ConvertAll<uint8_t>},
                                                  {"|b1", ConvertAll<uint8_t>}});

}  // namespace

size_t NpyLayout::HeaderBytes(std::string_view opening) {
  constexpr size_t kMaxHeader = 1 << 20;
  RequireKind(opening, kNumPyArray);
  ByteReader reader(opening.substr(kNumPyArray.magic.size()));
  const bool is_version_1 = reader.Field<uint16_t>("the header") == 1;
  const size_t size =
      is_version_1 ? reader.Field<uint16_t>("the header") : reader.Field<uint32_t>("the header");
  if (size > kMaxHeader) throw FormatError("damaged: the header is not NumPy's");
  return opening.size() - reader.remaining() + size;
}

NpyLayout::NpyLayout(std::string_view header) {
  std::string text(ByteReader(header).Take(HeaderBytes(header), 1, "the header"));
  std::erase_if(text, IsWhitespace);
  std::ranges::replace(text, '"', '\'');

  type = ValueOf(text, "'descr':'", "'");
  if (type.starts_with('>'))
    throw FormatError("the array is big-endian", 0, "save it with astype('<f8')");
  if (std::ranges::count(kTypes, type, &ValueType::name) == 0) {
    throw FormatError(
        fmt::format("the array holds {}, not float32 or float64, or whole numbers", Quote(type)));
  }
  value_size = type.back() - '0';
  const std::string_view order = ValueOf(text, "'fortran_order':", ",}");
  by_column = order == "True";
  if (!by_column && order != "False") {
    throw FormatError(fmt::format("fortran_order is {}, not True or False", Quote(order)));
  }

  std::string_view shape = ValueOf(text, "'shape':(", ")");
  if (shape.ends_with(',')) shape.remove_suffix(1);
  const size_t comma = shape.find(',');
  dimensions = comma == std::string_view::npos ? 1 : 2;
  const auto first = ParseNumber<uint64_t>(shape.substr(0, comma));
  if (dimensions == 2) columns = ParseNumber<uint32_t>(shape.substr(comma + 1)).value_or(0);
  if (!first || columns == 0)
    throw FormatError(fmt::format("the array's shape is {}, not a matrix's", Quote(shape)));
  rows = *first;
}

void NpyLayout::Convert(std::string_view values, char* doubles, size_t stride) const {
  std::ranges::find(kTypes, type, &ValueType::name)->convert(values, doubles, stride);
}

NpyMatrix::NpyMatrix(std::string_view bytes) : layout_(bytes) {
  if (layout_.type[1] != 'f')
    throw FormatError(
        fmt::format("the array holds {}, not float32 or float64", Quote(layout_.type)));
  if (layout_.dimensions != 2 || layout_.rows == 0 || layout_.rows > UINT32_MAX) {
    throw FormatError(
        fmt::format("the array's shape is '{}{}', not a matrix's", layout_.rows,
                    layout_.dimensions == 2 ? fmt::format(",{}", layout_.columns) : ""));
  }
  ByteReader reader(bytes.substr(NpyLayout::HeaderBytes(bytes)));
  values_ = reader.Take(layout_.rows * layout_.columns, layout_.value_size, "the values");
  if (reader.remaining() > 0) throw FormatError("stray bytes follow the array");
}

double NpyMatrix::At(size_t row, size_t column) const {
  const size_t index =
      layout_.by_column ? column * layout_.rows + row : row * layout_.columns + column;
  ByteReader reader(values_.substr(index * layout_.value_size));
  return layout_.value_size == sizeof(float) ? reader.Field<float>("") : reader.Field<double>("");
}

std::string NpyHeader(uint64_t rows, uint64_t columns, size_t value_size) {
  constexpr uint16_t kVersion = 1;
  constexpr uint16_t kSize = 118;  // The values then start at byte 128.
  std::string header(kNumPyArray.magic);
  AppendField(header, kVersion);
  AppendField(header, kSize);
  const std::string description =
      fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}, {}), }}", value_size,
                  rows, columns);
  return header + fmt::format("{:<{}}\n", description, kSize - 1);
}

}  // namespace latent::formats
