#include "lib/lda/gibbs/dense_counts.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/lda/gibbs/dense_counts.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

#include "lib/lda/gibbs/categorical-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::lda::gibbs::HWY_NAMESPACE {
namespace {

using Wide = hn::CappedTag<float, simd::kMaxFloatLanes>;
using WideInts = hn::RebindToSigned<Wide>;

HWY_INLINE hn::Vec<Wide> LoadCounts(const int32_t* counts) {
  return hn::ConvertTo(Wide(), hn::Load(WideInts(), counts));
}

HWY_INLINE hn::Vec<Wide> LoadCounts(const uint16_t* counts) {
  const hn::Rebind<uint16_t, WideInts> halves;
  return hn::ConvertTo(Wide(), hn::PromoteTo(WideInts(), hn::Load(halves, counts)));
}

// Straight code is far quicker than a loop.
template <class Count>
HWY_INLINE void Prefetch(const Count* row, size_t topics) {
  constexpr size_t kAtOnce = 128;
#pragma GCC unroll 8
  for (size_t k = 0; k < kAtOnce; k += 64 / sizeof(Count)) __builtin_prefetch(row + k, 1);
  if (HWY_LIKELY(topics <= kAtOnce)) return;
#pragma GCC unroll 8
  for (size_t k = kAtOnce; k < 2 * kAtOnce; k += 64 / sizeof(Count)) __builtin_prefetch(row + k, 1);
}

// Where one token is counted.
template <class Count, class TermCount, bool kLag>
struct Cells {
  HWY_INLINE void Change(int change, int64_t* totals, float* inverses,
                         const Smoothing& smoothing) const {
    document[topic] += change;
    term[topic] += change;
    totals[topic] += change;
    if constexpr (!kLag) inverses[topic] = smoothing.InverseTotal(totals[topic]);
  }

  Count* document;
  TermCount* term;
  size_t topic;
};

// Each draw would wait for the one before it, so the tokens are cut into equal walks, which take a
// step at a time together. Leaves `block` with the few tokens that are left over.
template <size_t kWalks, bool kLag, class Count, class TermCount>
HWY_NOINLINE void Walk(DenseCounts<Count, TermCount>& counts, Block& block,
                       const Smoothing smoothing, float* inverses, float* scratch) {
  constexpr size_t kAhead = 2;
  const Wide d;
  const size_t steps = block.tokens.size() / kWalks;
  const Token* const tokens = block.tokens.data();
  Topic* const topics = block.topics;
  int64_t* const totals = block.totals;
  simd::Random random = block.random;
  for (size_t step = 0; step < steps; ++step) {
    std::array<Cells<Count, TermCount, kLag>, kWalks> cells;
    std::array<float, kWalks> uniforms;
    for (size_t w = 0; w < kWalks; ++w) {
      const size_t i = w * steps + step;
      cells[w] = {counts.Document(tokens[i].document), counts.Term(tokens[i].term), topics[i]};
    }
    for (size_t w = 0; w < kWalks; ++w) cells[w].Change(-1, totals, inverses, smoothing);
    for (size_t w = 0; w < kWalks; ++w) {
      uniforms[w] = random.Uniform();
      const size_t ahead = w * steps + std::min(step + kAhead, steps - 1);
      __builtin_prefetch(tokens + ahead + 32);
      __builtin_prefetch(topics + ahead + 64);
      Prefetch(counts.Document(tokens[ahead].document), smoothing.topics);
      Prefetch(counts.Term(tokens[ahead].term), smoothing.topics);
    }
    const auto add = [&](size_t w, size_t k, hn::Vec<Wide> sums) HWY_ATTR {
      const auto in_document =
          hn::Add(LoadCounts(cells[w].document + k), hn::Load(d, smoothing.alpha + k));
      const auto in_term = hn::Add(LoadCounts(cells[w].term + k), hn::Set(d, smoothing.eta));
      return hn::MulAdd(in_document, hn::Mul(in_term, hn::Load(d, inverses + k)), sums);
    };
    const std::array drawn =
        CategoricalSampler<kWalks, Wide>(smoothing.topics, scratch, add).Draw(uniforms);
    for (size_t w = 0; w < kWalks; ++w) {
      topics[w * steps + step] = cells[w].topic = drawn[w];
      cells[w].Change(1, totals, inverses, smoothing);
    }
  }
  block = {block.tokens.subspan(kWalks * steps), topics + kWalks * steps, totals, random};
}

template <class Count, class TermCount>
void SampleBlock(DenseCounts<Count, TermCount>& counts, Block block, const Smoothing& smoothing,
                 simd::AlignedArray<float>& scratch) {
  constexpr size_t kWalks = 8;
  const size_t stride = simd::RoundUp(smoothing.topics, simd::kMaxFloatLanes);
  scratch.Reserve((1 + kWalks) * stride);
  float* inverses = &scratch[kWalks * stride];
  for (size_t k = 0; k < stride; ++k)
    inverses[k] = k < smoothing.topics ? smoothing.InverseTotal(block.totals[k]) : 0;
  if (!smoothing.totals_lag)
    return Walk<1, false>(counts, block, smoothing, inverses, scratch.data());
  if (block.tokens.size() >= kMinTokensToCut)
    Walk<kWalks, true>(counts, block, smoothing, inverses, scratch.data());
  Walk<1, true>(counts, block, smoothing, inverses, scratch.data());
}

void SampleSmall(SmallCounts& counts, const Block& block, const Smoothing& smoothing,
                 simd::AlignedArray<float>& scratch) {
  SampleBlock(counts, block, smoothing, scratch);
}

void SampleMixed(MixedCounts& counts, const Block& block, const Smoothing& smoothing,
                 simd::AlignedArray<float>& scratch) {
  SampleBlock(counts, block, smoothing, scratch);
}

void SampleLarge(LargeCounts& counts, const Block& block, const Smoothing& smoothing,
                 simd::AlignedArray<float>& scratch) {
  SampleBlock(counts, block, smoothing, scratch);
}

}  // namespace
}  // namespace latent::lda::gibbs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::lda::gibbs {

HWY_EXPORT(SampleSmall);
HWY_EXPORT(SampleMixed);
HWY_EXPORT(SampleLarge);

template <>
void SmallCounts::Sample(const Block& block, const Smoothing& smoothing, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(SampleSmall)(*this, block, smoothing, scratch);
}

template <>
void MixedCounts::Sample(const Block& block, const Smoothing& smoothing, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(SampleMixed)(*this, block, smoothing, scratch);
}

template <>
void LargeCounts::Sample(const Block& block, const Smoothing& smoothing, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(SampleLarge)(*this, block, smoothing, scratch);
}

}  // namespace latent::lda::gibbs
#endif
