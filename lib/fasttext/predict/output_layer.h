// From hidden vectors to ranked labels, for each of the four losses.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

struct Ranking {
  std::vector<Prediction> predictions;  // Best first.
  // False if a score is NaN, or if the hidden vector's errors may have changed the answer.
  bool trusted = true;
};

// A layer is immutable, and shared between threads, each of which brings its own `scratch`.
class OutputLayer {
 public:
  virtual ~OutputLayer() = default;

  // Ranks the labels of each hidden vector. Without errors, that is what fastText gives.
  virtual void Rank(const RowView& hidden, std::span<const HiddenStats> stats, const Query& query,
                    std::span<Ranking> rankings, simd::AlignedArray<float>& scratch) const = 0;

  // The probability of each of these labels, with the offset, in double precision.
  virtual std::vector<double> Probabilities(std::span<const double> hidden,
                                            std::span<const Prediction> predictions) const = 0;
};

// The output matrix, decoded. A score is the dot product with a row, times that row's scale.
class OutputRows {
 public:
  explicit OutputRows(const formats::FastTextMatrix& matrix);

  // The rows for a Projection's vectors, which are scores already. They keep the norms of these.
  OutputRows Identity() const;

  size_t size() const { return scales_.size(); }
  size_t dim() const { return dim_; }
  const float* operator[](size_t row) const { return &values_[row * dim_]; }
  const std::vector<float>& scales() const { return scales_; }
  const std::vector<float>& norms() const { return norms_; }  // Euclidean, scales included.
  float largest_norm() const { return std::ranges::max(norms_); }

 private:
  size_t dim_;
  std::vector<float> values_;
  std::vector<float> scales_;
  std::vector<float> norms_;
};

// Every label has its own score: softmax, ova and ns.
std::unique_ptr<OutputLayer> MakeFlatLayer(const formats::FastTextModel& model,
                                           const OutputRows& rows);

// Hierarchical softmax.
std::unique_ptr<OutputLayer> MakeTreeLayer(const formats::FastTextModel& model, OutputRows rows);

// The one that the model's loss asks for.
std::unique_ptr<OutputLayer> MakeOutputLayer(const formats::FastTextModel& model,
                                             const OutputRows& rows);

}  // namespace latent::fasttext
