// The input matrix multiplied by the output matrix. A model is linear up to its scores, so with few
// labels a row's scores can stand for the row, and are far less to read.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/predict/output_layer.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// A block of rows is multiplied when one of them is first needed, and kept. Threads share a
// projection.
class Projection {
 public:
  // Whether the scores would be much smaller than the rows, and fit in memory.
  static bool Pays(const InputRows& input, size_t outputs);

  // `input` outlives this.
  Projection(const InputRows& input, const OutputRows& output);

  size_t dim() const { return outputs_; }

  // As InputRows::SumLists, but the sums are of scores. The magnitudes are still those of the rows.
  void SumLists(const RowLists& lists, MutableRows sums, float* magnitudes) const;

 private:
  void Multiply(size_t block) const;

  const InputRows& input_;
  size_t outputs_;
  size_t stride_;
  std::vector<float> weights_;                       // The output rows, scales included.
  mutable simd::AlignedArray<float> table_;          // For each row its norm, and then its scores.
  mutable std::vector<std::atomic<bool>> is_ready_;  // For each block.
};

}  // namespace latent::fasttext
