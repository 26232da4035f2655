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

// A document lists few topics, so wider vectors would spend more on crossing lanes than they save.
using Floats = hn::CappedTag<float, 8>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;
inline constexpr size_t kLanes = hn::MaxLanes(Floats());

template <class D>
HWY_INLINE hn::Vec<D> Pick(D d, hn::Vec<D> values, hn::Vec<hn::RebindToSigned<D>> lanes) {
  return hn::TableLookupLanes(values, hn::IndicesFromVec(d, lanes));
}

// Lane i of the result is the sum of the lanes up to i. It moves between blocks of four lanes,
// which is slow, as seldom as it can.
template <class D>
HWY_INLINE hn::Vec<D> RunningSums(D d, hn::Vec<D> values) {
  const hn::RebindToSigned<D> ints;
#if HWY_TARGET != HWY_SCALAR
  values = hn::Add(values, hn::ShiftLeftLanes<1>(d, values));
  values = hn::Add(values, hn::ShiftLeftLanes<2>(d, values));
#endif
  for (int32_t block = 4; block < static_cast<int32_t>(hn::MaxLanes(d)); block *= 2) {
    const auto lanes = hn::Iota(ints, 0);
    const auto end_of_lower =
        hn::Or(hn::And(lanes, hn::Set(ints, -2 * block)), hn::Set(ints, block - 1));
    const auto is_upper = hn::RebindMask(d, hn::TestBit(lanes, hn::Set(ints, block)));
    values = hn::Add(values, hn::IfThenElseZero(is_upper, Pick(d, values, end_of_lower)));
  }
  return values;
}

// Draws from `kCount` distributions of one size side by side, so that each fills the others' waits.
template <size_t kCount, class D = Floats>
class CategoricalSampler {
 public:
  using Vector = hn::Vec<D>;

  CategoricalSampler() = default;

  // `add(w, i, sums)` returns `sums` plus distribution w's weights from index i on, none of them
  // negative. `size` is above 0, and `scratch` is aligned and has room for all in whole vectors.
  template <class Add>
  HWY_INLINE CategoricalSampler(size_t size, float* scratch, const Add& add) : sums_(scratch) {
    const D d;
    std::array<Vector, kCount> sums;
    for (size_t w = 0; w < kCount; ++w) sums[w] = hn::Zero(d);
    size_t i = 0;
    do {
      for (size_t w = 0; w < kCount; ++w) {
        sums[w] = add(w, i, sums[w]);
        hn::Store(sums[w], d, SumsAt(w, i));
      }
      i += kWidth;
    } while (i < size);
    size_ = i;
    for (size_t w = 0; w < kCount; ++w) {
      const Vector through = RunningSums(d, sums[w]);
      before_[w] = hn::Sub(through, sums[w]);
      totals_[w] = hn::GetLane(Pick(d, through, hn::Set(Indices(), kWidth - 1)));
    }
  }

  HWY_INLINE float total(size_t distribution = 0) const { return totals_[distribution]; }

  // Each point is from 0 to its distribution's total, which is above 0. Each index has a weight
  // above 0.
  HWY_INLINE std::array<size_t, kCount> At(std::array<float, kCount> points) const {
    const D d;
    std::array<size_t, kCount> lanes;
    std::array<Vector, kCount> rests;
    std::array<hn::Vec<Indices>, kCount> passed;
    for (size_t w = 0; w < kCount; ++w) {
      const Vector point = hn::Set(d, points[w]);
      lanes[w] = hn::CountTrue(d, hn::Le(before_[w], point)) - 1;
      rests[w] = hn::Max(hn::Sub(point, before_[w]), hn::Zero(d));
      passed[w] = hn::Zero(Indices());
    }
    for (size_t i = 0; i < size_; i += kWidth) {
      for (size_t w = 0; w < kCount; ++w) {
        const auto is_passed = hn::Le(hn::Load(d, SumsAt(w, i)), rests[w]);
        passed[w] = hn::Sub(passed[w], hn::BitCast(Indices(), hn::VecFromMask(d, is_passed)));
      }
    }
    std::array<size_t, kCount> indices;
    for (size_t w = 0; w < kCount; ++w) {
      std::array<int32_t, kWidth> steps;
      hn::StoreU(passed[w], Indices(), steps.data());
      indices[w] = steps[lanes[w]] * kWidth + lanes[w];
      if (HWY_UNLIKELY(indices[w] >= size_)) indices[w] = FirstWithWeight(w);
    }
    return indices;
  }

  HWY_INLINE std::array<size_t, kCount> Draw(std::array<float, kCount> uniforms) const {
    for (size_t w = 0; w < kCount; ++w) uniforms[w] *= totals_[w];
    return At(uniforms);
  }

 private:
  using Indices = hn::RebindToSigned<D>;
  static constexpr size_t kWidth = hn::MaxLanes(D());

  float* SumsAt(size_t distribution, size_t i) const {
    return sums_ + i * kCount + distribution * kWidth;
  }

  // For a point that rounding has put between two lanes, or past the last: about one in 10^7.
  size_t FirstWithWeight(size_t distribution) const {
    size_t index = 0;
    while (SumsAt(distribution, index - index % kWidth)[index % kWidth] == 0) ++index;
    return index;
  }

  float* sums_ = nullptr;
  size_t size_ = 0;
  std::array<Vector, kCount> before_;  // The sum of the lanes before each lane.
  std::array<float, kCount> totals_;
};

using Categorical = CategoricalSampler<1>;

}  // namespace latent::lda::gibbs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
