// One lane of a vector in all of them. A store and a load would take twice as long.

// Highway compiles this once for each target.
#if defined(LATENT_LIB_SIMD_SPREAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LATENT_LIB_SIMD_SPREAD_INL_H
#undef LATENT_LIB_SIMD_SPREAD_INL_H
#else
#define LATENT_LIB_SIMD_SPREAD_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace latent::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE hn::Vec<D> Spread(D d, hn::Vec<D> values, size_t lane) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return values;
  } else {
    return hn::TableLookupLanes(values,
                                hn::IndicesFromVec(d, hn::Set(hn::RebindToSigned<D>(), lane)));
  }
}

}  // namespace latent::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
