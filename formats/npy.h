// A matrix of floats as numpy.save writes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace latent::formats {

// A view of bytes that outlive it.
class NpyMatrix {
 public:
  // Anything but two dimensions of little-endian float32 or float64 is a FormatError.
  explicit NpyMatrix(std::string_view bytes);

  uint32_t rows() const { return rows_; }
  uint32_t columns() const { return columns_; }
  double At(size_t row, size_t column) const;

 private:
  uint32_t rows_ = 0;
  uint32_t columns_ = 0;
  size_t value_size_;
  bool by_column_;
  std::string_view values_;
};

// What opens the file of a matrix of float32, whose rows follow.
std::string NpyHeader(uint64_t rows, uint64_t columns);

}  // namespace latent::formats
