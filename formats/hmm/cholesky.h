// The Cholesky factor of a covariance matrix, and its inverse, which whitens a sample.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace latent::formats {

struct Cholesky {
  // Reads the lower triangle. Returns nothing unless the matrix is positive definite.
  static std::optional<Cholesky> Of(std::span<const double> matrix, size_t size);

  double Lower(size_t row, size_t column) const { return lower[row * size + column]; }
  double Inverse(size_t row, size_t column) const { return inverse[row * size + column]; }

  size_t size;
  std::vector<double> lower;
  std::vector<double> inverse;
};

}  // namespace latent::formats
