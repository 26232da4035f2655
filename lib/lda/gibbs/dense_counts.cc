#include "lib/lda/gibbs/dense_counts.h"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/lda/gibbs/dense_counts.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

#include "lib/lda/gibbs/categorical-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::lda::gibbs::HWY_NAMESPACE {
namespace {

HWY_INLINE FloatVector LoadCounts(const int32_t* counts) {
  return hn::ConvertTo(Floats(), hn::Load(Ints(), counts));
}

HWY_INLINE FloatVector LoadCounts(const uint16_t* counts) {
  const hn::Rebind<uint16_t, Ints> halves;
  return hn::ConvertTo(Floats(), hn::PromoteTo(Ints(), hn::Load(halves, counts)));
}

template <class Count>
HWY_INLINE void Prefetch(const Count* row, size_t topics) {
  for (size_t k = 0; k < topics; k += 64 / sizeof(Count)) __builtin_prefetch(row + k, 1);
}

// A block under way.
struct Walk {
  const Token* token;
  const Token* end;
  Topic* topic;
  int64_t* totals;
  float* inverses;  // The inverses of the smoothed totals.
  simd::Random random{0};
};

// Where one token is counted.
template <class Count, bool kLag>
struct Cells {
  HWY_INLINE void Change(const Walk& walk, int change, const Smoothing& smoothing) const {
    document[topic] += change;
    term[topic] += change;
    walk.totals[topic] += change;
    if constexpr (!kLag) walk.inverses[topic] = smoothing.InverseTotal(walk.totals[topic]);
  }

  Count* document;
  int32_t* term;
  size_t topic;
};

// Takes all the walks a step at a time, until one has ended.
template <size_t kWalks, bool kLag, class Count>
HWY_NOINLINE void WalkTogether(DenseCounts<Count>& counts, Walk* all, const Smoothing smoothing,
                               float* scratch) {
  constexpr ptrdiff_t kAhead = 3;
  const Floats d;
  std::array<Walk, kWalks> walks;
  ptrdiff_t steps = PTRDIFF_MAX;
  for (size_t w = 0; w < kWalks; ++w) {
    walks[w] = all[w];
    steps = std::min(steps, walks[w].end - walks[w].token);
  }
  for (ptrdiff_t step = 0; step < steps; ++step) {
    std::array<Cells<Count, kLag>, kWalks> cells;
    std::array<float, kWalks> uniforms;
    for (size_t w = 0; w < kWalks; ++w) {
      const Token token = walks[w].token[step];
      cells[w] = {counts.Document(token.document), counts.Term(token.term), walks[w].topic[step]};
    }
    for (size_t w = 0; w < kWalks; ++w) cells[w].Change(walks[w], -1, smoothing);
    for (size_t w = 0; w < kWalks; ++w) {
      uniforms[w] = walks[w].random.Uniform();
      const Token* ahead = walks[w].token + std::min(step + kAhead, steps - 1);
      __builtin_prefetch(ahead + 32);
      __builtin_prefetch(walks[w].topic + step + 64);
      Prefetch(counts.Document(ahead->document), smoothing.topics);
      Prefetch(counts.Term(ahead->term), smoothing.topics);
    }
    const auto add = [&](size_t w, size_t k, FloatVector sums) HWY_ATTR {
      const auto in_document =
          hn::Add(LoadCounts(cells[w].document + k), hn::Load(d, smoothing.alpha + k));
      const auto in_term = hn::Add(LoadCounts(cells[w].term + k), hn::Set(d, smoothing.eta));
      return hn::MulAdd(in_document,
                        hn::Mul(in_term, hn::Load(d, walks[kLag ? 0 : w].inverses + k)), sums);
    };
    const std::array topics =
        CategoricalSampler<kWalks>(smoothing.topics, scratch, add).Draw(uniforms);
    for (size_t w = 0; w < kWalks; ++w) {
      walks[w].topic[step] = cells[w].topic = topics[w];
      cells[w].Change(walks[w], 1, smoothing);
    }
  }
  for (size_t w = 0; w < kWalks; ++w) {
    all[w].token += steps;
    all[w].topic += steps;
    all[w].random = walks[w].random;
  }
}

template <class Count>
void SampleTogether(DenseCounts<Count>& counts, std::span<Block> blocks, const Smoothing& smoothing,
                    simd::AlignedArray<float>& scratch) {
  const size_t stride = simd::RoundUp(smoothing.topics, simd::kMaxFloatLanes);
  scratch.Reserve(2 * stride * blocks.size());
  std::vector<Walk> walks;
  for (const Block& block : blocks) {
    float* inverses = &scratch[stride * (blocks.size() + walks.size())];
    for (size_t k = 0; k < stride; ++k) {
      inverses[k] = k < smoothing.topics ? smoothing.InverseTotal(block.totals[k]) : 0;
    }
    const Token* first = block.tokens.data();
    walks.push_back(
        {first, first + block.tokens.size(), block.topics, block.totals, inverses, block.random});
  }
  while (!walks.empty()) {
    const auto walk = !smoothing.totals_lag ? WalkTogether<1, false, Count>
                      : walks.size() >= 4   ? WalkTogether<4, true, Count>
                      : walks.size() >= 2   ? WalkTogether<2, true, Count>
                                            : WalkTogether<1, true, Count>;
    walk(counts, walks.data(), smoothing, scratch.data());
    std::erase_if(walks, [](const Walk& each) { return each.token == each.end; });
  }
}

void SampleShort(DenseCounts<uint16_t>& counts, std::span<Block> blocks, const Smoothing& smoothing,
                 simd::AlignedArray<float>& scratch) {
  SampleTogether(counts, blocks, smoothing, scratch);
}

void SampleLong(DenseCounts<int32_t>& counts, std::span<Block> blocks, const Smoothing& smoothing,
                simd::AlignedArray<float>& scratch) {
  SampleTogether(counts, blocks, smoothing, scratch);
}

}  // namespace
}  // namespace latent::lda::gibbs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::lda::gibbs {

HWY_EXPORT(SampleShort);
HWY_EXPORT(SampleLong);

template <>
void DenseCounts<uint16_t>::Sample(std::span<Block> blocks, const Smoothing& smoothing,
                                   Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(SampleShort)(*this, blocks, smoothing, scratch);
}

template <>
void DenseCounts<int32_t>::Sample(std::span<Block> blocks, const Smoothing& smoothing,
                                  Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(SampleLong)(*this, blocks, smoothing, scratch);
}

}  // namespace latent::lda::gibbs
#endif
