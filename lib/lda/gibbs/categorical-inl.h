// Draws an index in proportion to its weight, from weights that arrive a vector at a time.
//
// Each lane keeps a running sum of its own, so that no step but the last crosses lanes. A draw
// picks a lane by its sum, and then counts how many of that lane's running sums lie below the rest.

// Highway compiles this once for each target.
#if defined(LATENT_LIB_LDA_GIBBS_CATEGORICAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LATENT_LIB_LDA_GIBBS_CATEGORICAL_INL_H
#undef LATENT_LIB_LDA_GIBBS_CATEGORICAL_INL_H
#else
#define LATENT_LIB_LDA_GIBBS_CATEGORICAL_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace latent::lda::gibbs::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Wider vectors would spend more on crossing lanes than they save.
using Floats = hn::CappedTag<float, 8>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;
inline constexpr size_t kLanes = hn::MaxLanes(Floats());

// Lane i of the result is the sum of the lanes up to i. It moves between the halves of a vector,
// which is slow, only once.
HWY_INLINE FloatVector RunningSums(FloatVector values) {
#if HWY_TARGET != HWY_SCALAR
  values = hn::Add(values, hn::ShiftLeftLanes<1>(Floats(), values));
  values = hn::Add(values, hn::ShiftLeftLanes<2>(Floats(), values));
#endif
#if HWY_MAX_BYTES >= 32
  values =
      hn::Add(values, hn::ConcatLowerLower(Floats(), hn::Broadcast<3>(values), hn::Zero(Floats())));
#endif
  return values;
}

HWY_INLINE float LastLane(FloatVector values) {
#if HWY_MAX_BYTES >= 32
  return hn::GetLane(hn::Broadcast<3>(hn::UpperHalf(hn::Half<Floats>(), values)));
#else
  return hn::GetLane(hn::Reverse(Floats(), values));
#endif
}

// Draws from `kCount` distributions of one size side by side, so that each fills the others' waits.
template <size_t kCount>
class CategoricalSampler {
 public:
  CategoricalSampler() = default;

  // `add(w, i, sums)` returns `sums` plus distribution w's weights from index i on, none of them
  // negative. `size` is above 0, and `scratch` is aligned and has room for all in whole vectors.
  template <class Add>
  HWY_INLINE CategoricalSampler(size_t size, float* scratch, const Add& add) : sums_(scratch) {
    const Floats d;
    std::array<FloatVector, kCount> sums;
    for (size_t w = 0; w < kCount; ++w) sums[w] = hn::Zero(d);
    size_t i = 0;
    do {
      for (size_t w = 0; w < kCount; ++w) {
        sums[w] = add(w, i, sums[w]);
        hn::Store(sums[w], d, SumsAt(w, i));
      }
      i += kLanes;
    } while (i < size);
    size_ = i;
    for (size_t w = 0; w < kCount; ++w) {
      const FloatVector through = RunningSums(sums[w]);
      before_[w] = hn::Sub(through, sums[w]);
      totals_[w] = LastLane(through);
    }
  }

  HWY_INLINE float total(size_t distribution = 0) const { return totals_[distribution]; }

  // Each point is from 0 to its distribution's total, which is above 0. Each index has a weight
  // above 0.
  HWY_INLINE std::array<size_t, kCount> At(std::array<float, kCount> points) const {
    const Floats d;
    std::array<size_t, kCount> lanes;
    std::array<FloatVector, kCount> rests;
    std::array<IntVector, kCount> passed;
    for (size_t w = 0; w < kCount; ++w) {
      const FloatVector point = hn::Set(d, points[w]);
      lanes[w] = hn::CountTrue(d, hn::Le(before_[w], point)) - 1;
      rests[w] = hn::Max(hn::Sub(point, before_[w]), hn::Zero(d));
      passed[w] = hn::Zero(Ints());
    }
    for (size_t i = 0; i < size_; i += kLanes) {
      for (size_t w = 0; w < kCount; ++w) {
        const auto is_passed = hn::Le(hn::Load(d, SumsAt(w, i)), rests[w]);
        passed[w] = hn::Sub(passed[w], hn::BitCast(Ints(), hn::VecFromMask(d, is_passed)));
      }
    }
    std::array<size_t, kCount> indices;
    for (size_t w = 0; w < kCount; ++w) {
      std::array<int32_t, kLanes> steps;
      hn::StoreU(passed[w], Ints(), steps.data());
      indices[w] = steps[lanes[w]] * kLanes + lanes[w];
      if (HWY_UNLIKELY(indices[w] >= size_)) indices[w] = FirstWithWeight(w);
    }
    return indices;
  }

  HWY_INLINE std::array<size_t, kCount> Draw(std::array<float, kCount> uniforms) const {
    for (size_t w = 0; w < kCount; ++w) uniforms[w] *= totals_[w];
    return At(uniforms);
  }

 private:
  float* SumsAt(size_t distribution, size_t i) const {
    return sums_ + i * kCount + distribution * kLanes;
  }

  // For a point that rounding has put between two lanes, or past the last: about one in 10^7.
  size_t FirstWithWeight(size_t distribution) const {
    size_t index = 0;
    while (SumsAt(distribution, index - index % kLanes)[index % kLanes] == 0) ++index;
    return index;
  }

  float* sums_ = nullptr;
  size_t size_ = 0;
  std::array<FloatVector, kCount> before_;  // The sum of the lanes before each lane.
  std::array<float, kCount> totals_;
};

using Categorical = CategoricalSampler<1>;

}  // namespace latent::lda::gibbs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
