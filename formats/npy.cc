#include "formats/npy.h"

#include <fmt/format.h>

#include <algorithm>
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

}  // namespace

NpyMatrix::NpyMatrix(std::string_view bytes) {
  RequireKind(bytes, kNumPyArray);
  ByteReader reader(bytes.substr(kNumPyArray.magic.size()));
  const bool is_version_1 = reader.Field<uint16_t>("the header") == 1;
  const uint32_t size =
      is_version_1 ? reader.Field<uint16_t>("the header") : reader.Field<uint32_t>("the header");
  std::string header(reader.Take(size, 1, "the header"));
  std::erase_if(header, IsWhitespace);
  std::ranges::replace(header, '"', '\'');

  const std::string_view type = ValueOf(header, "'descr':'", "'");
  if (type != "<f4" && type != "<f8") {
    throw FormatError(fmt::format("the array holds {}, not float32 or float64", Quote(type)));
  }
  value_size_ = type == "<f4" ? sizeof(float) : sizeof(double);
  const std::string_view order = ValueOf(header, "'fortran_order':", ",}");
  by_column_ = order == "True";
  if (!by_column_ && order != "False") {
    throw FormatError(fmt::format("fortran_order is {}, not True or False", Quote(order)));
  }

  std::string_view shape = ValueOf(header, "'shape':(", ")");
  if (shape.ends_with(',')) shape.remove_suffix(1);
  if (const size_t comma = shape.find(','); comma != std::string_view::npos) {
    rows_ = ParseNumber<uint32_t>(shape.substr(0, comma)).value_or(0);
    columns_ = ParseNumber<uint32_t>(shape.substr(comma + 1)).value_or(0);
  }
  if (rows_ == 0 || columns_ == 0) {
    throw FormatError(fmt::format("the array's shape is {}, not a matrix's", Quote(shape)));
  }
  values_ = reader.Take(uint64_t{rows_} * columns_, value_size_, "the values");
  if (reader.remaining() > 0) throw FormatError("stray bytes follow the array");
}

double NpyMatrix::At(size_t row, size_t column) const {
  const size_t index = by_column_ ? column * rows_ + row : row * columns_ + column;
  ByteReader reader(values_.substr(index * value_size_));
  return value_size_ == sizeof(float) ? reader.Field<float>("") : reader.Field<double>("");
}

std::string NpyHeader(uint64_t rows, uint64_t columns) {
  constexpr uint16_t kVersion = 1;
  constexpr uint16_t kSize = 118;  // The values then start at byte 128.
  std::string header(kNumPyArray.magic);
  AppendField(header, kVersion);
  AppendField(header, kSize);
  const std::string description =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  return header + fmt::format("{:<{}}\n", description, kSize - 1);
}

}  // namespace latent::formats
