#include "lib/fasttext/train/minibatch/subspace.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "lib/fasttext/train/minibatch/kernels.h"
#include "lib/fasttext/train/minibatch/matrix.h"
#include "lib/parallel/pipeline.h"
#include "lib/parallel/resources.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext::minibatch {
namespace {

// The subspace is that of the first vectors of the discrete cosine transform, which spread over all
// dimensions as quantizing needs.
class Widener {
 public:
  Widener(const formats::FastTextMatrix& matrix, size_t dim)
      : narrow_(formats::AsArray<float>(std::get<formats::DenseMatrix>(matrix).values)),
        rows_(formats::RowsOf(matrix)),
        dim_(dim),
        all_(formats::ColumnsOf(matrix)),
        values_(all_.size() * PaddedWidth(dim)),
        basis_{values_.data(), PaddedWidth(dim)} {
    std::iota(all_.begin(), all_.end(), 0);
    for (const uint32_t i : all_) {
      for (size_t j = 0; j < dim; ++j) {
        const double angle = std::numbers::pi * (i + 0.5) * (j + 0.5) / dim;
        basis_[i][j] = static_cast<float>(std::sqrt(2.0 / dim) * std::cos(angle));
      }
    }
  }

  size_t pieces() const { return simd::DivideUp(rows_, rows_in_piece()); }
  size_t floats_in_piece() const { return rows_in_piece() * dim_; }

  // Returns how many floats it wrote.
  size_t Widen(size_t piece, float* wide) const {
    const size_t first = piece * rows_in_piece();
    const size_t count = std::min(rows_in_piece(), rows_ - first);
    simd::AlignedArray<float> sum(basis_.dim);
    for (size_t i = 0; i < count; ++i) {
      SumRows(basis_, {all_, &narrow_[(first + i) * all_.size()]}, sum.data());
      std::copy_n(sum.data(), dim_, wide + i * dim_);
    }
    return count * dim_;
  }

 private:
  size_t rows_in_piece() const { return simd::DivideUp(512 << 10, dim_); }

  std::span<const float> narrow_;
  size_t rows_;
  size_t dim_;
  std::vector<uint32_t> all_;
  simd::AlignedArray<float> values_;
  MutableRows basis_;
};

void WritePieces(const Widener& widener, parallel::ThreadPool& pool,
                 const formats::ByteSink& sink) {
  struct Job {
    size_t piece;
    std::vector<float> values;
  };
  size_t next = 0;
  const auto widen = [&](Job& job, int /*worker*/) {
    job.values.resize(widener.floats_in_piece());
    job.values.resize(widener.Widen(job.piece, job.values.data()));
  };
  parallel::RunPipeline<Job>(
      pool, {[&](Job& job) { return (job.piece = next++) < widener.pieces(); }, widen,
             [&](Job& job) { sink(formats::AsBytes(std::span(job.values))); }});
}

}  // namespace

size_t SubspaceDim(size_t dim, size_t labels) {
  const size_t narrow = PaddedWidth(2 * labels);
  return 2 * narrow <= dim ? narrow : dim;
}

Model Widened(const Model& narrow, size_t dim, parallel::ThreadPool& pool) {
  Model model = narrow;
  formats::FastTextModel& parts = model.parts();
  parts.settings.dim = dim;
  for (formats::FastTextMatrix* matrix : {&parts.input, &parts.output}) {
    const Widener widener(*matrix, dim);
    const size_t rows = formats::RowsOf(*matrix);
    parallel::RequireMemory(static_cast<double>(rows) * dim * sizeof(float), "the model");
    const std::span<float> values = model.Keep(simd::AlignedArray<float>(rows * dim));
    pool.For(widener.pieces(), [&](size_t piece, int /*worker*/) {
      widener.Widen(piece, &values[piece * widener.floats_in_piece()]);
    });
    *matrix = formats::DenseMatrix{static_cast<int64_t>(rows), parts.settings.dim,
                                   formats::AsBytes(values)};
  }
  return model;
}

void WriteWidened(const Model& narrow, size_t dim, parallel::ThreadPool& pool,
                  const formats::ByteSink& sink) {
  formats::FastTextModel parts = narrow.parts();
  parts.settings.dim = dim;
  for (formats::FastTextMatrix* matrix : {&parts.input, &parts.output}) {
    const auto produce = [&pool, dim, own = *matrix](const formats::ByteSink& to) {
      WritePieces(Widener(own, dim), pool, to);
    };
    *matrix = formats::DenseMatrix{
        static_cast<int64_t>(formats::RowsOf(*matrix)), parts.settings.dim, {}, produce};
  }
  formats::WriteFastTextModel(parts, sink);
}

}  // namespace latent::fasttext::minibatch
