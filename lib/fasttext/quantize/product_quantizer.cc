#include "lib/fasttext/quantize/product_quantizer.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "lib/fasttext/quantize/centroid_kernel.h"
#include "lib/fasttext/random.h"
#include "lib/simd/aligned_array.h"
#include "lib/simd/rounding.h"

namespace latent::fasttext {
namespace {

constexpr size_t kCentroids = formats::ProductQuantizer::kCentroids;
constexpr size_t kMaxPoints = 65536;
constexpr int kIterations = 25;
constexpr int kSeed = 1234;
constexpr size_t kPointsPerTask = 1024;

size_t TasksFor(size_t points) { return simd::DivideUp(points, kPointsPerTask); }

std::vector<uint32_t> Iota(size_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// Some components of some rows, one component after another, as the kernel takes them.
class Points {
 public:
  Points(const VectorSource& vectors, std::span<const uint32_t> rows, size_t first, size_t width)
      : size_(rows.size()), stride_(simd::RoundUp(size_, kPointsAtOnce)), values_(width * stride_) {
    std::vector<float> row(width);
    for (size_t i = 0; i < size_; ++i) {
      vectors.read(rows[i], first, row);
      for (size_t j = 0; j < width; ++j) values_[j * stride_ + i] = row[j];
    }
  }

  size_t size() const { return size_; }
  size_t stride() const { return stride_; }
  const float* component(size_t j) const { return &values_[j * stride_]; }

 private:
  size_t size_;
  size_t stride_;
  std::vector<float> values_;
};

class KMeans {
 public:
  KMeans(const Points& points, size_t width, float* centroids, Random& random)
      : points_(points),
        width_(width),
        centroids_(centroids),
        random_(random),
        codes_(points.size()) {
    std::vector<uint32_t> order = Iota(points.size());
    random.Shuffle(std::span(order));
    for (size_t i = 0; i < kCentroids * width; ++i)
      centroids[i] = points.component(i % width)[order[i / width]];
  }

  void Iterate(parallel::ThreadPool& pool) {
    pool.For(TasksFor(codes_.size()), [&](size_t task, int /*worker*/) {
      const size_t first = task * kPointsPerTask;
      const auto codes =
          std::span(codes_).subspan(first, std::min(kPointsPerTask, codes_.size() - first));
      FindNearestCentroids(points_.component(0) + first, points_.stride(), width_, centroids_,
                           codes);
    });
    MoveToMeans();
    for (size_t centroid = 0; centroid < kCentroids; ++centroid) {
      if (counts_[centroid] == 0) SplitAnotherFor(centroid);
    }
  }

 private:
  void MoveToMeans() {
    counts_ = {};
    std::fill_n(centroids_, kCentroids * width_, 0.0F);
    for (size_t i = 0; i < codes_.size(); ++i) {
      ++counts_[codes_[i]];
      for (size_t j = 0; j < width_; ++j)
        centroids_[codes_[i] * width_ + j] += points_.component(j)[i];
    }
    for (size_t i = 0; i < kCentroids * width_; ++i)
      centroids_[i] /= static_cast<float>(std::max(counts_[i / width_], 1));
  }

  // Picks a centroid with a chance that follows its size, and nudges two copies of it apart.
  void SplitAnotherFor(size_t empty) {
    constexpr float kNudge = 1e-7F;
    size_t donor = 0;
    while (random_.Real() * (points_.size() - kCentroids) >= counts_[donor] - 1)
      donor = (donor + 1) % kCentroids;
    for (size_t j = 0; j < width_; ++j) {
      const float nudge = j % 2 == 0 ? -kNudge : kNudge;
      centroids_[empty * width_ + j] = centroids_[donor * width_ + j] + nudge;
      centroids_[donor * width_ + j] -= nudge;
    }
    counts_[empty] = counts_[donor] / 2;
    counts_[donor] -= counts_[empty];
  }

  const Points& points_;
  size_t width_;
  float* centroids_;
  Random& random_;
  std::vector<uint8_t> codes_;
  std::array<int, kCentroids> counts_{};
};

size_t WidthOf(const formats::ProductQuantizer& shape, size_t slice) {
  return slice + 1 == static_cast<size_t>(shape.slices) ? shape.last_slice_width
                                                        : shape.slice_width;
}

void EncodeRows(const VectorSource& vectors, Codebook& book, parallel::ThreadPool& pool) {
  const size_t slices = book.shape.slices;
  book.codes.resize(vectors.rows * slices);
  pool.For(TasksFor(vectors.rows), [&](size_t task, int /*worker*/) {
    const size_t first_row = task * kPointsPerTask;
    std::vector<uint32_t> rows(std::min(kPointsPerTask, vectors.rows - first_row));
    std::iota(rows.begin(), rows.end(), first_row);
    const Points points(vectors, rows, 0, vectors.dim);
    std::vector<uint8_t> codes(rows.size());
    for (size_t slice = 0; slice < slices; ++slice) {
      const size_t first = slice * book.shape.slice_width;
      FindNearestCentroids(points.component(first), points.stride(), WidthOf(book.shape, slice),
                           &book.centroids[first * kCentroids], codes);
      for (size_t i = 0; i < rows.size(); ++i)
        book.codes[rows[i] * slices + slice] = static_cast<char>(codes[i]);
    }
  });
}

}  // namespace

Codebook LearnCodebook(const VectorSource& vectors, size_t slice_width, parallel::ThreadPool& pool,
                       const std::function<void(size_t, size_t)>& advance) {
  const size_t slices = simd::DivideUp(vectors.dim, slice_width);
  Codebook book{{static_cast<int32_t>(vectors.dim), static_cast<int32_t>(slices),
                 static_cast<int32_t>(slice_width),
                 static_cast<int32_t>(vectors.dim - (slices - 1) * slice_width)},
                std::vector<float>(vectors.dim * kCentroids)};

  // The slices draw from one generator, so they go in turn, and the threads share each one's
  // points.
  Random random(kSeed);
  std::vector<uint32_t> rows = Iota(vectors.rows);
  for (size_t slice = 0; slice < slices; ++slice) {
    if (rows.size() > kMaxPoints) random.Shuffle(std::span(rows));
    const size_t first = slice * slice_width;
    const size_t width = WidthOf(book.shape, slice);
    const Points points(vectors, std::span(rows).first(std::min(rows.size(), kMaxPoints)), first,
                        width);
    KMeans kmeans(points, width, &book.centroids[first * kCentroids], random);
    for (int iteration = 0; iteration < kIterations; ++iteration) kmeans.Iterate(pool);
    advance(slice + 1, slices);
  }
  EncodeRows(vectors, book, pool);
  return book;
}

}  // namespace latent::fasttext
