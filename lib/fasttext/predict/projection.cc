#include "lib/fasttext/predict/projection.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <limits>
#include <numeric>

#include "lib/fasttext/score_kernels.h"

namespace latent::fasttext {
namespace {

constexpr size_t kMaxOutputs = 15;

size_t Stride(size_t outputs) { return std::bit_ceil(1 + outputs); }

}  // namespace

// They are multiplied together, so that they can be prefetched.
struct Projection::NewRows {
  std::vector<uint32_t> ids;
  std::vector<float> products;  // Laid out as in the table.
};

bool Projection::Pays(const InputRows& input, size_t outputs) {
  constexpr size_t kMaxBytes = 256 << 20;
  return outputs <= kMaxOutputs && 2 * Stride(outputs) <= input.dim() &&
         input.rows() * Stride(outputs) * sizeof(float) <= kMaxBytes;
}

Projection::Projection(const InputRows& input, const OutputRows& output)
    : input_(input),
      outputs_(output.size()),
      stride_(Stride(outputs_)),
      table_(input.rows() * stride_) {
  for (size_t row = 0; row < outputs_; ++row) {
    for (size_t j = 0; j < output.dim(); ++j)
      weights_.push_back(output[row][j] * output.scales()[row]);
  }
}

void Projection::SumLists(const RowLists& lists, MutableRows sums, float* magnitudes) const {
  constexpr size_t kAhead = 32;
  const std::span<const uint32_t> ids = lists.ids;
  NewRows new_rows;
  for (size_t i = 0; i < ids.size(); ++i) {
    __builtin_prefetch(&table_[ids[std::min(i + kAhead, ids.size() - 1)] * stride_]);
    if (!(std::atomic_ref(table_[ids[i] * stride_]).load(std::memory_order_acquire) > 0))
      new_rows.ids.push_back(ids[i]);
  }
  Multiply(new_rows);

  size_t i = 0;
  size_t next_new = 0;
  for (size_t list = 0; list < lists.ends.size(); ++list) {
    std::array<double, 1 + kMaxOutputs> total{};
    for (; i < lists.ends[list]; ++i) {
      const bool is_new = next_new < new_rows.ids.size() && new_rows.ids[next_new] == ids[i];
      const float* row =
          is_new ? &new_rows.products[next_new++ * stride_] : &table_[ids[i] * stride_];
      for (size_t j = 0; j <= outputs_; ++j) total[j] += row[j];
    }
    magnitudes[list] = static_cast<float>(total[0]);
    std::copy_n(&total[1], outputs_, sums[list]);
  }
}

void Projection::Multiply(NewRows& rows) const {
  rows.products.resize(rows.ids.size() * stride_);
  const MutableRows products{rows.products.data(), stride_};
  input_.Project(rows.ids, weights_, products);
  for (size_t i = 0; i < rows.ids.size(); ++i) {
    products[i][0] += std::numeric_limits<float>::min();
    float* entry = &table_[rows.ids[i] * stride_];
    float unclaimed = 0;
    if (!std::atomic_ref(*entry).compare_exchange_strong(unclaimed, -1)) continue;
    std::copy_n(products[i] + 1, outputs_, entry + 1);
    std::atomic_ref(*entry).store(products[i][0], std::memory_order_release);
  }
}

}  // namespace latent::fasttext
