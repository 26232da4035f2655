#include "lib/lda/start/varimax.h"

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lib/simd/weighted_rows.h"

namespace latent::lda {
namespace {

using Eigen::Index;
using Tall = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Sparse = Eigen::SparseMatrix<float, Eigen::RowMajor>;
using Eigensystem = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

// Threads share the rows in bands. Those are fixed, so no sum depends on the number of threads.
template <class Visit>
void ForBands(Index rows, parallel::ThreadPool& pool, const Visit& visit) {
  const Index bands = std::clamp<Index>(rows / 256, 1, 64);
  pool.For(bands, [&](size_t band, int /*worker*/) {
    const Index first = rows * static_cast<Index>(band) / bands;
    visit(band, first, rows * static_cast<Index>(band + 1) / bands - first);
  });
}

std::vector<int> Iota(Index count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// The products are ours, because Eigen's cannot choose their instructions at run time.
Tall Multiply(const Sparse& left, const Tall& right, parallel::ThreadPool& pool) {
  Tall product(left.rows(), right.cols());
  ForBands(left.rows(), pool, [&](size_t /*band*/, Index first, Index size) {
    const int* starts = left.outerIndexPtr();
    for (Index i = first; i < first + size; ++i) {
      simd::SumWeightedRows(
          {left.innerIndexPtr() + starts[i], left.innerIndexPtr() + starts[i + 1]},
          left.valuePtr() + starts[i], right.data(), right.cols(), product.row(i).data());
    }
  });
  return product;
}

Tall Multiply(const Tall& left, const Tall& right, parallel::ThreadPool& pool) {
  Tall product(left.rows(), right.cols());
  const std::vector<int> all = Iota(left.cols());
  ForBands(left.rows(), pool, [&](size_t /*band*/, Index first, Index size) {
    for (Index i = first; i < first + size; ++i)
      simd::SumWeightedRows(all, left.row(i).data(), right.data(), right.cols(),
                            product.row(i).data());
  });
  return product;
}

// The inner product of each column of `left` with each of `right`.
Eigen::MatrixXd Inner(const Tall& left, const Tall& right, parallel::ThreadPool& pool) {
  std::vector<Tall> parts(64);
  ForBands(left.rows(), pool, [&](size_t band, Index first, Index size) {
    const Tall transposed = left.middleRows(first, size).transpose();
    const std::vector<int> all = Iota(size);
    parts[band].resize(left.cols(), right.cols());
    for (Index i = 0; i < left.cols(); ++i) {
      simd::SumWeightedRows(all, transposed.row(i).data(), right.row(first).data(), right.cols(),
                            parts[band].row(i).data());
    }
  });
  Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(left.cols(), right.cols());
  for (const Tall& part : parts) {
    if (part.size() > 0) sum += part.cast<double>();
  }
  return sum;
}

// The counts, damped so that no repeated word, long document or common term outweighs the rest.
// A term's column is divided by its entry of `scales`.
Sparse Damped(const Corpus& corpus, Eigen::VectorXf& scales) {
  scales.setZero(corpus.terms());
  corpus.ForEach([&](const Document& document) {
    for (const auto [term, weight] : document.terms) scales[term] += std::sqrt(weight);
  });
  scales = scales.array().pow(1.0F / 3);
  Sparse matrix(static_cast<Index>(corpus.documents()), corpus.terms());
  matrix.reserve(static_cast<Index>(corpus.entries()));
  Index row = 0;
  corpus.ForEach([&](const Document& document) {
    float length = 0;
    for (const TermWeight& entry : document.terms) length += std::sqrt(entry.weight);
    matrix.startVec(row);
    for (const auto [term, weight] : document.terms)
      matrix.insertBack(row, term) = std::sqrt(weight / std::sqrt(length)) / scales[term];
    ++row;
  });
  matrix.finalize();
  return matrix;
}

// Orthonormal columns that span the same space, from its weakest direction to its strongest.
Tall Orthonormal(const Tall& columns, parallel::ThreadPool& pool) {
  constexpr double kRoundingNoise = 1e-11;
  const Eigensystem system(Inner(columns, columns, pool));
  const Eigen::VectorXd& values = system.eigenvalues();
  const Index rank = (values.array() > kRoundingNoise * values.maxCoeff()).count();
  const Eigen::VectorXd scales = values.tail(rank).cwiseSqrt().cwiseInverse();
  const Eigen::MatrixXd change = system.eigenvectors().rightCols(rank) * scales.asDiagonal();
  return Multiply(columns, change.cast<float>(), pool);
}

// Subspace iteration. The spare columns make the last of the wanted ones converge.
Tall RightSingularVectors(const Sparse& matrix, Index count, simd::Random random,
                          parallel::ThreadPool& pool) {
  constexpr int kIterations = 10;
  const Sparse transposed = matrix.transpose();
  Tall vectors(matrix.cols(), count + std::max<Index>(count / 2, 10));
  std::generate_n(vectors.data(), vectors.size(), [&] { return random.Uniform() - 0.5F; });
  for (int i = 0; i < kIterations; ++i)
    vectors = Orthonormal(Multiply(transposed, Multiply(matrix, vectors, pool), pool), pool);
  return vectors.rightCols(std::min(count, vectors.cols()));
}

// Climbs to a maximum of the sum of fourth powers, which for orthonormal columns is varimax's.
Tall Rotate(const Tall& vectors, parallel::ThreadPool& pool) {
  constexpr int kMaxSteps = 40;
  Tall rotated = vectors;
  double height = 0;
  for (int step = 0; step < kMaxSteps; ++step) {
    const Eigen::MatrixXd gradient = Inner(vectors, rotated.array().cube().matrix(), pool);
    const Eigensystem system(gradient.transpose() * gradient);
    const double earlier = std::exchange(height, system.eigenvalues().cwiseSqrt().sum());
    if (!(system.eigenvalues()[0] > 0) || height < earlier * (1 + 1e-5)) break;
    rotated = Multiply(vectors, (gradient * system.operatorInverseSqrt()).cast<float>(), pool);
  }
  return rotated;
}

}  // namespace

std::vector<float> VarimaxLoadings(const Corpus& corpus, uint32_t groups, simd::Random random,
                                   parallel::ThreadPool& pool) {
  Eigen::VectorXf scales;
  const Sparse matrix = Damped(corpus, scales);
  const Tall rotated = Rotate(RightSingularVectors(matrix, groups, random, pool), pool);
  const Eigen::RowVectorXf signs = rotated.array().cube().colwise().sum().sign();
  std::vector<float> loadings(size_t{corpus.terms()} * groups);
  for (Index term = 0; term < rotated.rows(); ++term) {
    for (Index k = 0; k < rotated.cols(); ++k)
      loadings[term * groups + k] = std::max(signs[k] * rotated(term, k), 0.0F) * scales[term];
  }
  return loadings;
}

}  // namespace latent::lda
