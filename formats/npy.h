// A matrix as numpy.save writes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace latent::formats {

struct NpyLayout {
  // The length of the header, from its first bytes.
  static constexpr size_t kOpeningBytes = 12;
  static size_t HeaderBytes(std::string_view opening);

  // A vector is a column. More dimensions, and values that are not little-endian floats, integers
  // or booleans, are FormatErrors.
  explicit NpyLayout(std::string_view header);

  // Converts consecutive values to doubles, which go `stride` doubles apart.
  void Convert(std::string_view values, char* doubles, size_t stride = 1) const;

  std::string type;  // As NumPy spells it: "<f8".
  size_t value_size;
  size_t dimensions = 0;
  uint64_t rows = 0;
  uint64_t columns = 1;
  bool by_column;
};

// A view of bytes that outlive it.
class NpyMatrix {
 public:
  // Anything but two dimensions of float32 or float64 is a FormatError.
  explicit NpyMatrix(std::string_view bytes);

  uint32_t rows() const { return layout_.rows; }
  uint32_t columns() const { return layout_.columns; }
  double At(size_t row, size_t column) const;

 private:
  NpyLayout layout_;
  std::string_view values_;
};

// What opens the file of a matrix of floats of this size, whose rows follow.
std::string NpyHeader(uint64_t rows, uint64_t columns, size_t value_size = sizeof(float));

}  // namespace latent::formats
