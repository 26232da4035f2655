#include "formats/hmm/cholesky.h"

#include <Eigen/Cholesky>

namespace latent::formats {

std::optional<Cholesky> Cholesky::Of(std::span<const double> matrix, size_t size) {
  using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::LLT<Matrix> factors(Eigen::Map<const Matrix>(matrix.data(), size, size));
  if (factors.info() != Eigen::Success) return std::nullopt;
  const Matrix lower = factors.matrixL();
  const Matrix inverse = factors.matrixL().solve(Matrix::Identity(size, size));
  if (!inverse.allFinite()) return std::nullopt;
  return Cholesky{size,
                  {lower.data(), lower.data() + lower.size()},
                  {inverse.data(), inverse.data() + inverse.size()}};
}

}  // namespace latent::formats
