#include "lib/simd/weighted_rows.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/simd/weighted_rows.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

// Takes a vector of columns for each index, from `first` on. The last may overlap the one before.
template <size_t... kIndex>
HWY_INLINE void SumColumns(std::span<const int> indices, const float* weights, const float* rows,
                           size_t width, size_t first, float* sum,
                           std::index_sequence<kIndex...> /*vectors*/) {
  const Tag d;
  const size_t columns[] = {std::min(first + kIndex * kLanes, width - kLanes)...};
  hn::Vec<Tag> sums[] = {(static_cast<void>(kIndex), hn::Zero(d))...};
  for (size_t i = 0; i < indices.size(); ++i) {
    const float* row = rows + indices[i] * width;
    const hn::Vec<Tag> weight = hn::Set(d, weights[i]);
    ((sums[kIndex] = hn::MulAdd(weight, hn::LoadU(d, row + columns[kIndex]), sums[kIndex])), ...);
  }
  (hn::StoreU(sums[kIndex], d, sum + columns[kIndex]), ...);
}

void SumWeightedRows(std::span<const int> indices, const float* weights, const float* rows,
                     size_t width, float* sum) {
  if (width < kLanes) {
    std::fill_n(sum, width, 0.0F);
    for (size_t i = 0; i < indices.size(); ++i) {
      for (size_t k = 0; k < width; ++k) sum[k] += weights[i] * rows[indices[i] * width + k];
    }
    return;
  }
  for (size_t first = 0; first < width; first += 5 * kLanes) {
    if (width - first > 3 * kLanes) {
      SumColumns(indices, weights, rows, width, first, sum, std::make_index_sequence<5>());
    } else {
      SumColumns(indices, weights, rows, width, first, sum, std::make_index_sequence<3>());
    }
  }
}

}  // namespace
}  // namespace latent::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::simd {

HWY_EXPORT(SumWeightedRows);

void SumWeightedRows(std::span<const int> indices, const float* weights, const float* rows,
                     size_t width, float* sum) {
  HWY_DYNAMIC_DISPATCH(SumWeightedRows)(indices, weights, rows, width, sum);
}

}  // namespace latent::simd
#endif
