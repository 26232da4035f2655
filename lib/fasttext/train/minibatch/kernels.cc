#include "lib/fasttext/train/minibatch/kernels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/fasttext/train/minibatch/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::fasttext::minibatch::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kRowAlignment>;
using Unsigned = hn::RebindToUnsigned<Floats>;
using Signed = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
constexpr size_t kLanes = hn::MaxLanes(Floats());

// As many cache lines of a row as can stay in registers.
constexpr size_t kLinesAtOnce = kLanes == 16 ? 16 : kLanes == 8 ? 4 : kLanes == 4 ? 2 : 1;

// Calls kernel<lines>(column) for stretches of columns that together make a row.
template <size_t kLines = kLinesAtOnce, class Kernel>
HWY_INLINE void ForEachStretch(size_t width, const Kernel& kernel, size_t column = 0) {
  for (; column + kLines * kRowAlignment <= width; column += kLines * kRowAlignment)
    kernel.template operator()<kLines>(column);
  if constexpr (kLines > 1) {
    if (column < width) ForEachStretch<(kLines > 8 ? 8 : kLines - 1)>(width, kernel, column);
  }
}

// A row that another CPU has read is in our cache too, but cannot be written until that gives it
// up.
template <bool kToWrite>
HWY_INLINE void Prefetch(const float* line) {
#if HWY_ARCH_X86
  if constexpr (kToWrite) {
    asm("prefetchw %0"
        :
        : "m"(*line));  // The builtin needs a flag that no target of Highway's has.
    return;
  }
#endif
  __builtin_prefetch(line, kToWrite);
}

// Calls step(vector, address, weight) over these columns of each row in turn, and meanwhile asks
// for the same columns of a later row.
template <size_t kLines, bool kWrites, class Step>
HWY_INLINE void WalkRows(MutableRows rows, const WeightedRows list, size_t column,
                         const Step& step) {
  constexpr size_t kAhead = std::clamp<size_t>(96 / kLines, 6, 48);
  const uint32_t* ids = list.ids.data();
  const size_t last = list.ids.size() + list.following - 1;
  for (size_t i = 0; i < list.ids.size(); ++i) {
    float* row = rows[ids[i]] + column;
    const float* later = rows[ids[std::min(i + kAhead, last)]] + column;
    const Vector weight = hn::Set(Floats(), list.weights != nullptr ? list.weights[i] : 1.0F);
    HWY_UNROLL(16)
    for (size_t v = 0; v < kLines * kRowAlignment / kLanes; ++v) {
      if (v * kLanes % kRowAlignment == 0) Prefetch<kWrites>(later + v * kLanes);
      step(v, row + v * kLanes, weight);
    }
  }
}

// Lane i of the result is the total of vectors[i].
template <size_t kCount = kLanes>
HWY_INLINE Vector Totals(const Vector* vectors) {
  if constexpr (kCount == 1) {
    return *vectors;
  } else {
#if HWY_TARGET != HWY_SCALAR
    const Vector low = Totals<kCount / 2>(vectors);
    const Vector high = Totals<kCount / 2>(vectors + kCount / 2);
    return hn::Add(hn::ConcatEven(Floats(), high, low), hn::ConcatOdd(Floats(), high, low));
#endif
  }
}

constexpr size_t kTileLabels = 4;
constexpr size_t kTileExamples = kLanes == 16 ? 4 : 2;

// The sums of a tile stay in registers, with the components in the lanes.
HWY_INLINE void ScoreTile(const float* const* hidden, const float* labels, size_t width,
                          float* scores) {
  const Floats d;
  Vector sums[kTileExamples * kTileLabels];
  HWY_UNROLL(16)
  for (Vector& sum : sums) sum = hn::Zero(d);
  for (size_t j = 0; j < width; j += kLanes) {
    Vector components[kTileExamples];
    HWY_UNROLL(4)
    for (size_t i = 0; i < kTileExamples; ++i) components[i] = hn::Load(d, hidden[i] + j);
    HWY_UNROLL(4)
    for (size_t label = 0; label < kTileLabels; ++label) {
      const Vector weights = hn::Load(d, labels + label * width + j);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kTileExamples; ++i) {
        Vector& sum = sums[i * kTileLabels + label];
        sum = hn::MulAdd(weights, components[i], sum);
      }
    }
  }
  HWY_UNROLL(8)
  for (size_t i = 0; i < kTileExamples * kTileLabels; i += kLanes)
    hn::StoreU(Totals(sums + i), d, scores + i);
}

// Wellons's lowbias32, without its last shift, since only the high bits count here.
HWY_INLINE hn::Vec<Signed> Hash(hn::Vec<Unsigned> x) {
  const Unsigned d;
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(d, 0x7FEB352DU));
  return hn::BitCast(Signed(), hn::Mul(hn::Xor(x, hn::ShiftRight<15>(x)), hn::Set(d, 0x846CA68BU)));
}

}  // namespace

size_t SelectRows(std::span<const uint32_t> ids, Share share, uint32_t* selected) {
  const Unsigned d;
  size_t count = 0;
  size_t i = 0;
  for (; i + kLanes <= ids.size(); i += kLanes) {
    const auto some = hn::LoadU(d, &ids[i]);
    const auto place = hn::Sub(
        hn::Mul(hn::ShiftRight<Share::kNeighbourBits>(some), hn::Set(d, Share::kMultiplier)),
        hn::Set(d, share.first));
    const auto is_own = hn::Eq(hn::Min(place, hn::Set(d, share.last - share.first)), place);
    hn::StoreU(hn::Compress(some, is_own), d, selected + count);
    count += hn::CountTrue(d, is_own);
  }
  for (const uint32_t id : ids.subspan(i)) {
    selected[count] = id;
    count += share.Has(id) ? 1 : 0;
  }
  return count;
}

void SumRows(MutableRows rows, const WeightedRows& list, float* sum) {
  const Floats d;
  ForEachStretch(rows.dim, [&]<size_t kLines>(size_t column) HWY_ATTR {
    Vector sums[kLines * kRowAlignment / kLanes];
    HWY_UNROLL(16)
    for (Vector& each : sums) each = hn::Zero(d);
    WalkRows<kLines, false>(rows, list, column,
                            [&](size_t v, const float* at, Vector weight) HWY_ATTR {
                              sums[v] = hn::MulAdd(hn::Load(d, at), weight, sums[v]);
                            });
    HWY_UNROLL(16)
    for (size_t v = 0; v < kLines * kRowAlignment / kLanes; ++v)
      hn::Store(sums[v], d, sum + column + v * kLanes);
  });
}

void SpreadRow(const float* addend, const WeightedRows& list, MutableRows rows) {
  const Floats d;
  ForEachStretch(rows.dim, [&]<size_t kLines>(size_t column) HWY_ATTR {
    Vector steps[kLines * kRowAlignment / kLanes];
    HWY_UNROLL(16)
    for (size_t v = 0; v < kLines * kRowAlignment / kLanes; ++v)
      steps[v] = hn::Load(d, addend + column + v * kLanes);
    WalkRows<kLines, true>(rows, list, column, [&](size_t v, float* at, Vector weight) HWY_ATTR {
      hn::Store(hn::MulAdd(steps[v], weight, hn::Load(d, at)), d, at);
    });
  });
}

float SquaredLength(std::span<const float> row) {
  const Floats d;
  Vector squares = hn::Zero(d);
  for (size_t j = 0; j < row.size(); j += kLanes)
    squares = hn::MulAdd(hn::Load(d, &row[j]), hn::Load(d, &row[j]), squares);
  return hn::GetLane(hn::SumOfLanes(d, squares));
}

void ScoreLabels(MutableRows hidden, size_t examples, MutableRows labels, size_t first, size_t end,
                 MutableRows scores) {
  // A cache line's worth of labels stays in the first-level cache while the examples go by.
  for (size_t panel = first; panel < end; panel += kRowAlignment) {
    for (size_t example = 0; example < examples; example += kTileExamples) {
      const size_t count = std::min(kTileExamples, examples - example);
      const float* tile_hidden[kTileExamples];  // Spare places repeat the last example.
      for (size_t i = 0; i < kTileExamples; ++i)
        tile_hidden[i] = hidden[example + std::min(i, count - 1)];
      for (size_t label = panel; label < panel + kRowAlignment; label += kTileLabels) {
        float tile[kTileExamples * kTileLabels];
        ScoreTile(tile_hidden, labels[label], labels.dim, tile);
        for (size_t i = 0; i < count; ++i)
          hwy::CopyBytes<sizeof(float) * kTileLabels>(&tile[i * kTileLabels],
                                                      scores[example + i] + label);
      }
    }
  }
}

size_t SampleErrors(std::span<const float> errors, float small, uint32_t seed, uint32_t* ids,
                    float* survivors) {
  const Floats d;
  const Unsigned integers;
  const Vector least = hn::Set(d, small);
  size_t count = 0;
  for (uint32_t first = 0; first < errors.size(); first += kLanes) {
    const auto positions = hn::Iota(integers, first);
    const Vector draws = hn::ConvertTo(d, Hash(hn::Add(positions, hn::Set(integers, seed))));
    const Vector some = hn::LoadU(d, &errors[first]);
    const auto survive =
        hn::Gt(hn::Abs(some), hn::Mul(hn::Abs(draws), hn::Set(d, small * 0x1p-31F)));
    if (hn::AllFalse(d, survive)) continue;
    const Vector enlarged = hn::CopySign(hn::Max(hn::Abs(some), least), some);
    hn::StoreU(hn::Compress(positions, hn::RebindMask(integers, survive)), integers, ids + count);
    hn::StoreU(hn::Compress(enlarged, survive), d, survivors + count);
    count += hn::CountTrue(d, survive);
  }
  return count;
}

void RandomizeRow(std::span<float> row, size_t count, float size, uint32_t seed) {
  const Floats d;
  const Unsigned integers;
  for (uint32_t j = 0; j < row.size(); j += kLanes) {
    const Vector draws =
        hn::ConvertTo(d, Hash(hn::Add(hn::Iota(integers, j), hn::Set(integers, seed))));
    hn::Store(hn::CopySign(hn::Set(d, size), draws), d, &row[j]);
  }
  std::fill(row.begin() + count, row.end(), 0.0F);
}

}  // namespace latent::fasttext::minibatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::fasttext::minibatch {

HWY_EXPORT(SelectRows);
HWY_EXPORT(SumRows);
HWY_EXPORT(SpreadRow);
HWY_EXPORT(SquaredLength);
HWY_EXPORT(ScoreLabels);
HWY_EXPORT(SampleErrors);
HWY_EXPORT(RandomizeRow);

size_t SelectRows(std::span<const uint32_t> ids, Share share, uint32_t* selected) {
  return HWY_DYNAMIC_DISPATCH(SelectRows)(ids, share, selected);
}

void SumRows(MutableRows rows, const WeightedRows& list, float* sum) {
  HWY_DYNAMIC_DISPATCH(SumRows)(rows, list, sum);
}

void SpreadRow(const float* addend, const WeightedRows& list, MutableRows rows) {
  HWY_DYNAMIC_DISPATCH(SpreadRow)(addend, list, rows);
}

float SquaredLength(std::span<const float> row) { return HWY_DYNAMIC_DISPATCH(SquaredLength)(row); }

void ScoreLabels(MutableRows hidden, size_t examples, MutableRows labels, size_t first, size_t end,
                 MutableRows scores) {
  HWY_DYNAMIC_DISPATCH(ScoreLabels)(hidden, examples, labels, first, end, scores);
}

size_t SampleErrors(std::span<const float> errors, float small, uint32_t seed, uint32_t* ids,
                    float* survivors) {
  return HWY_DYNAMIC_DISPATCH(SampleErrors)(errors, small, seed, ids, survivors);
}

void RandomizeRow(std::span<float> row, size_t count, float size, uint32_t seed) {
  HWY_DYNAMIC_DISPATCH(RandomizeRow)(row, count, size, seed);
}

}  // namespace latent::fasttext::minibatch
#endif
