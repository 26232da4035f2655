#include "lib/simd/transpose.h"

#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/simd/transpose.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void TransposeBlocks(const char* from, size_t from_stride, size_t rows, size_t columns,
                     double* HWY_RESTRICT to, size_t to_stride) {
  const auto at = [=](size_t row, size_t column) {
    return from + (row * from_stride + column) * sizeof(double);
  };
  size_t column = 0;
#if HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE
  constexpr hn::FixedTag<double, 4> kTag;
  constexpr hn::FixedTag<uint8_t, 32> kBytes;
  for (; rows % 4 == 0 && column + 4 <= columns; column += 4) {
    for (size_t row = 0; row < rows; row += 4) {
      const auto load = [&](size_t i) HWY_ATTR {
        const auto* bytes = reinterpret_cast<const uint8_t*>(at(row + i, column));
        return hn::BitCast(kTag, hn::LoadU(kBytes, bytes));
      };
      const auto even_above = hn::InterleaveLower(kTag, load(0), load(1));
      const auto odd_above = hn::InterleaveUpper(kTag, load(0), load(1));
      const auto even_below = hn::InterleaveLower(kTag, load(2), load(3));
      const auto odd_below = hn::InterleaveUpper(kTag, load(2), load(3));
      double* const block = to + column * to_stride + row;
      hn::StoreU(hn::ConcatLowerLower(kTag, even_below, even_above), kTag, block);
      hn::StoreU(hn::ConcatLowerLower(kTag, odd_below, odd_above), kTag, block + to_stride);
      hn::StoreU(hn::ConcatUpperUpper(kTag, even_below, even_above), kTag, block + 2 * to_stride);
      hn::StoreU(hn::ConcatUpperUpper(kTag, odd_below, odd_above), kTag, block + 3 * to_stride);
    }
  }
#endif
  for (; column < columns; ++column) {
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; ++row)
      std::memcpy(to + column * to_stride + row, at(row, column), sizeof(double));
  }
}

}  // namespace latent::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::simd {

HWY_EXPORT(TransposeBlocks);

void Transpose(const char* from, size_t from_stride, size_t rows, size_t columns, double* to,
               size_t to_stride) {
  HWY_DYNAMIC_DISPATCH(TransposeBlocks)(from, from_stride, rows, columns, to, to_stride);
}

}  // namespace latent::simd
#endif
