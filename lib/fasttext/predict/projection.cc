#include "lib/fasttext/predict/projection.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>

#include "lib/simd/rounding.h"

namespace latent::fasttext {
namespace {

constexpr size_t kMaxOutputs = 15;
constexpr size_t kColumnsAtOnce = 4;
constexpr size_t kBlockRows = 512;  // Reading rows in order is several times quicker.

size_t Stride(size_t outputs) { return std::bit_ceil(std::max(1 + outputs, kColumnsAtOnce)); }

}  // namespace

bool Projection::Pays(const InputRows& input, size_t outputs) {
  constexpr size_t kMaxBytes = 256 << 20;
  return outputs <= kMaxOutputs && 2 * Stride(outputs) <= input.dim() &&
         input.rows() * Stride(outputs) * sizeof(float) <= kMaxBytes;
}

Projection::Projection(const InputRows& input, const OutputRows& output)
    : input_(input),
      outputs_(output.size()),
      stride_(Stride(outputs_)),
      table_(input.rows() * stride_),
      is_ready_(simd::DivideUp(input.rows(), kBlockRows)) {
  for (size_t row = 0; row < outputs_; ++row) {
    for (size_t j = 0; j < output.dim(); ++j)
      weights_.push_back(output[row][j] * output.scales()[row]);
  }
}

void Projection::SumLists(const RowLists& lists, MutableRows sums, float* magnitudes) const {
  for (const uint32_t id : lists.ids) {
    __builtin_prefetch(&table_[id * stride_]);
    if (!is_ready_[id / kBlockRows].load(std::memory_order_acquire)) Multiply(id / kBlockRows);
  }
  size_t start = 0;
  for (size_t list = 0; list < lists.ends.size(); start = lists.ends[list++]) {
    std::array<float, 1 + kMaxOutputs> totals;
    for (size_t column = 0; column <= outputs_; column += kColumnsAtOnce) {
      std::array<double, kColumnsAtOnce> some{};
      for (const uint32_t id : lists.ids.subspan(start, lists.ends[list] - start)) {
        float* row = &table_[id * stride_ + column];
        for (double& total : some) total += std::atomic_ref(*row++).load(std::memory_order_relaxed);
      }
      std::ranges::copy(some, &totals[column]);
    }
    magnitudes[list] = totals[0];
    std::copy_n(&totals[1], outputs_, sums[list]);
  }
}

// Threads that multiply the same block store the same numbers, so none has to wait for another.
void Projection::Multiply(size_t block) const {
  const size_t first = block * kBlockRows;
  std::vector<uint32_t> ids(std::min(kBlockRows, input_.rows() - first));
  std::iota(ids.begin(), ids.end(), first);
  std::vector<float> products(ids.size() * stride_);
  input_.Project(ids, weights_, {products.data(), stride_});
  float* entry = &table_[first * stride_];
  for (const float product : products)
    std::atomic_ref(*entry++).store(product, std::memory_order_relaxed);
  is_ready_[block].store(true, std::memory_order_release);
}

}  // namespace latent::fasttext
