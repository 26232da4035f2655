// A loop over any number of floats, for the kernels. Included once for each SIMD target.
#if defined(LATENT_FASTTEXT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LATENT_FASTTEXT_LANES_INL_H
#undef LATENT_FASTTEXT_LANES_INL_H
#else
#define LATENT_FASTTEXT_LANES_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::fasttext::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kFloatsPerLine = 16;

// Calls step(tag, offset) with full vectors, then with narrower ones, so that exactly `count`
// floats are covered and nothing beyond a mapped row is touched. Calls each_line(offset) before
// every whole cache line's worth, which spreads prefetches evenly among the arithmetic.
template <class Step, class EachLine>
HWY_INLINE void ForEachVector(size_t count, const Step& step, const EachLine& each_line) {
  const hn::CappedTag<float, kFloatsPerLine> full;
  const hn::CappedTag<float, 4> four;
  const hn::CappedTag<float, 1> one;
  size_t offset = 0;
  for (; offset + kFloatsPerLine <= count; offset += kFloatsPerLine) {
    each_line(offset);
    for (size_t lane = 0; lane < kFloatsPerLine; lane += hn::Lanes(full)) step(full, offset + lane);
  }
  for (; offset + hn::Lanes(four) <= count; offset += hn::Lanes(four)) step(four, offset);
  for (; offset < count; ++offset) step(one, offset);
}

template <class Step>
HWY_INLINE void ForEachVector(size_t count, const Step& step) {
  ForEachVector(count, step, [](size_t /*offset*/) {});
}

}  // namespace latent::fasttext::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
