#include "lib/hmm/density/scaling_kernels.h"

#include <array>
#include <numbers>

#include "lib/hmm/scores.h"

#include "lib/simd/transpose.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/density/scaling_kernels.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, Tile::kLanes> kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

HWY_INLINE Vector All(double value) { return hn::Set(kTag, value); }

// 2^x for x from -1022 to 0, to 2 units in the last place. Highway's own fuses operations.
HWY_INLINE Vector Exp2(Vector x) {
  static constexpr auto kTaylor = [] {
    std::array<double, 13> terms = {1};
    for (size_t i = 1; i < terms.size(); ++i) terms[i] = terms[i - 1] * std::numbers::ln2 / i;
    return terms;
  }();
  constexpr hn::RebindToUnsigned<decltype(kTag)> kBits;
  const Vector rounder = All(0x1.8p52 + 1023);
  const Vector biased = hn::Add(x, rounder);
  const Vector fraction = hn::Sub(x, hn::Sub(biased, rounder));
  const Vector square = hn::Mul(fraction, fraction);
  Vector even = All(kTaylor[12]);
  Vector odd = All(kTaylor[11]);
#pragma GCC unroll 5
  for (size_t i = 10; i > 0; i -= 2) {
    even = hn::Add(hn::Mul(even, square), All(kTaylor[i]));
    odd = hn::Add(hn::Mul(odd, square), All(kTaylor[i - 1]));
  }
  const Vector series = hn::Add(All(1), hn::Add(hn::Mul(even, square), hn::Mul(odd, fraction)));
  return hn::Mul(series, hn::BitCast(kTag, hn::ShiftLeft<52>(hn::BitCast(kBits, biased))));
}

// Replaces each cell with convert(its scaled logarithm), in the base whose logarithm of e is
// `unit`.
template <class Convert>
HWY_INLINE Scaling Scale(Tile& tile, size_t states, double unit, const Convert& convert) {
  Vector exponents = All(0);
  Vector lowest = All(0);
  for (size_t first = 0, end = tile.padded_frames(); first < end; first += kLanes) {
    double* const cells = tile.Cells(0) + first;
    Vector best = hn::Load(kTag, cells);
    for (State state = 1; state < states; ++state)
      best = hn::Max(best, hn::Load(kTag, cells + state * Tile::kFrames));
    const auto is_possible = hn::Ge(best, All(formats::Density::kMinLogLikelihood));
    const Vector exponent = hn::Ceil(hn::IfThenElseZero(is_possible, hn::Mul(best, All(unit))));
    exponents = hn::Add(exponents, exponent);
    const Vector offset = hn::IfThenElse(is_possible, exponent, All(-kImpossible));
    for (State state = 0; state < states; ++state) {
      double* const cell = cells + state * Tile::kFrames;
      const Vector scaled = hn::Sub(hn::Mul(hn::Load(kTag, cell), All(unit)), offset);
      lowest = hn::Min(lowest, hn::IfThenElseZero(hn::Gt(scaled, All(kImpossible)), scaled));
      hn::Store(convert(scaled), kTag, cell);
    }
  }
  return {hn::GetLane(hn::SumOfLanes(kTag, exponents)), hn::GetLane(hn::MinOfLanes(kTag, lowest))};
}

void WriteRows(const Tile& tile, size_t states, size_t stride, double* HWY_RESTRICT rows) {
  const double* const cells = tile.Cells(0);
  const size_t frames = tile.padded_frames();
  if (stride == states && states >= 2 && states <= 4) {
    for (size_t first = 0; first < frames; first += kLanes) {
      const auto of = [&](State state) HWY_ATTR {
        return hn::Load(kTag, cells + state * Tile::kFrames + first);
      };
      double* const row = rows + first * stride;
      if (states == 2) hn::StoreInterleaved2(of(0), of(1), kTag, row);
      if (states == 3) hn::StoreInterleaved3(of(0), of(1), of(2), kTag, row);
      if (states == 4) hn::StoreInterleaved4(of(0), of(1), of(2), of(3), kTag, row);
    }
    return;
  }
  const size_t in_blocks = kLanes >= 4 ? states / 4 * 4 : 0;
  simd::Transpose(reinterpret_cast<const char*>(cells), Tile::kFrames, in_blocks, frames, rows,
                  stride);
  for (size_t first = 0; first < frames; first += Tile::kLanes) {
    for (State state = in_blocks; state < states; ++state) {
#pragma GCC unroll 8
      for (size_t i = 0; i < Tile::kLanes; ++i)
        rows[(first + i) * stride + state] = cells[state * Tile::kFrames + first + i];
    }
  }
}

}  // namespace

Scaling ScoreRows(Tile& tile, size_t states, double floor, size_t stride, double* rows) {
  const Scaling scaling = Scale(tile, states, 1, [floor](Vector scaled) HWY_ATTR {
    return hn::IfThenElse(hn::Gt(scaled, All(kImpossible)),
                          hn::Round(hn::Mul(hn::Max(scaled, All(floor)), All(kScoreScale))),
                          scaled);
  });
  WriteRows(tile, states, stride, rows);
  return scaling;
}

Scaling ProbabilityRows(Tile& tile, size_t states, double cut, size_t stride, double* rows) {
  const Scaling scaling = Scale(tile, states, std::numbers::log2e, [cut](Vector scaled) HWY_ATTR {
    return hn::IfThenElseZero(hn::Ge(scaled, All(cut)), Exp2(hn::Max(scaled, All(cut))));
  });
  WriteRows(tile, states, stride, rows);
  return scaling;
}

}  // namespace latent::hmm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::hmm {

HWY_EXPORT(ScoreRows);
HWY_EXPORT(ProbabilityRows);

Scaling WriteScores(Tile& tile, size_t states, double floor, size_t stride, double* rows) {
  return HWY_DYNAMIC_DISPATCH(ScoreRows)(tile, states, floor, stride, rows);
}

Scaling WriteProbabilities(Tile& tile, size_t states, double cut, size_t stride, double* rows) {
  return HWY_DYNAMIC_DISPATCH(ProbabilityRows)(tile, states, cut, stride, rows);
}

}  // namespace latent::hmm
#endif
