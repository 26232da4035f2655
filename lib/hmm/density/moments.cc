#include "lib/hmm/density/moments.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "lib/hmm/density/log_density_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/density/moments.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, Tile::kLanes> kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

HWY_INLINE void AddTo(double* parts, Vector sums) {
  hn::Store(hn::Add(hn::Load(kTag, parts), sums), kTag, parts);
}

// The sums of term(frame) over the frames of the parts from `lane` on.
template <class Term>
HWY_INLINE Vector Sum(const Tile& tile, size_t lane, const Term& term) {
  Vector sums = hn::Zero(kTag);
  for (size_t frame = lane, end = tile.padded_frames(); frame < end; frame += Tile::kLanes)
    sums = hn::Add(sums, term(frame));
  return sums;
}

template <bool kHasSquares>
HWY_INLINE void AddColumns(const DensityTables& tables, State state, size_t lane, const Tile& tile,
                           Moments& moments) {
  const double* const posteriors = tile.Cells(state);
  for (size_t column = 0; column < tables.columns; ++column) {
    const double* const values = tile.Values(column);
    const Vector mean = hn::Set(kTag, tables.parameters.means[state * tables.columns + column]);
    Vector weights = hn::Zero(kTag);
    Vector firsts = weights;
    Vector seconds = weights;
    for (size_t frame = lane, end = tile.padded_frames(); frame < end; frame += Tile::kLanes) {
      const Vector x = hn::Load(kTag, values + frame);
      const auto is_present = hn::Eq(x, x);
      const Vector deviation = hn::IfThenElseZero(is_present, hn::Sub(x, mean));
      const Vector weight = hn::IfThenElseZero(is_present, hn::Load(kTag, posteriors + frame));
      const Vector first = hn::Mul(weight, deviation);
      weights = hn::Add(weights, weight);
      firsts = hn::Add(firsts, first);
      if (kHasSquares) seconds = hn::Add(seconds, hn::Mul(first, deviation));
    }
    AddTo(moments.WeightParts(state, column) + lane, weights);
    AddTo(moments.FirstParts(state, column) + lane, firsts);
    if (kHasSquares) AddTo(moments.SecondParts(state, column, column) + lane, seconds);
  }
}

// Takes only the frames that have every value, and zeroes the posteriors of the others.
HWY_INLINE void AddProducts(const DensityTables& tables, State state, size_t lane, Tile& tile,
                            Moments& moments) {
  double* const posteriors = tile.Cells(state);
  const double* const means = &tables.parameters.means[state * tables.columns];
  const Vector weights = Sum(tile, lane, [&](size_t frame) HWY_ATTR {
    Vector weight = hn::Load(kTag, posteriors + frame);
    for (size_t i = 0; i < tables.columns; ++i) {
      const Vector x = hn::Load(kTag, tile.Values(i) + frame);
      weight = hn::IfThenElseZero(hn::Eq(x, x), weight);
      hn::Store(hn::IfThenElseZero(hn::Eq(x, x), hn::Sub(x, hn::Set(kTag, means[i]))), kTag,
                tile.Scratch(i) + frame);
    }
    hn::Store(weight, kTag, posteriors + frame);
    return weight;
  });
  for (size_t i = 0; i < tables.columns; ++i) {
    const auto first = [posteriors, deviations = tile.Scratch(i)](size_t frame) HWY_ATTR {
      return hn::Mul(hn::Load(kTag, posteriors + frame), hn::Load(kTag, deviations + frame));
    };
    AddTo(moments.WeightParts(state, i) + lane, weights);
    AddTo(moments.FirstParts(state, i) + lane, Sum(tile, lane, first));
    for (size_t j = 0; j <= i; ++j) {
      const auto second = [&, others = tile.Scratch(j)](size_t frame) HWY_ATTR {
        return hn::Mul(first(frame), hn::Load(kTag, others + frame));
      };
      AddTo(moments.SecondParts(state, i, j) + lane, Sum(tile, lane, second));
    }
  }
}

}  // namespace

void AddMoments(const DensityTables& tables, Tile& tile, Moments& moments) {
  for (State state = 0; state < tables.states; ++state) {
    for (size_t lane = 0; lane < Tile::kLanes; lane += kLanes) {
      if (tables.parameters.is_full) {
        AddProducts(tables, state, lane, tile, moments);
      } else if (tables.parameters.type == DensityTables::Type::kGaussian) {
        AddColumns<true>(tables, state, lane, tile, moments);
      } else {
        AddColumns<false>(tables, state, lane, tile, moments);
      }
    }
  }
}

}  // namespace latent::hmm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::hmm {

HWY_EXPORT(AddMoments);

Moments::Moments(const DensityTables& tables)
    : columns_(tables.columns),
      is_full_(tables.parameters.is_full),
      sums_(SecondAt(columns_ - 1, columns_ - 1) + 1),
      parts_(tables.states * sums_ * Tile::kLanes) {}

void Moments::Clear() { std::ranges::fill(parts_, 0); }

void Moments::Add(const Moments& other) {
  std::ranges::transform(parts_, other.parts_, parts_.begin(), std::plus());
}

void Moments::AddTile(const DensityTables& tables, Tile& tile) {
  if (tables.parameters.is_given()) return;
  tile.ForEachPartial(tables, [&](size_t frame, State state, const Marginals& marginals,
                                  std::span<const double> whitened) {
    AddPartial(state, tile.Cells(state)[frame], marginals, whitened);
  });
  HWY_DYNAMIC_DISPATCH(AddMoments)(tables, tile, *this);
}

// The deviations are the factor times independent normal variates, of which the first are known.
void Moments::AddPartial(State state, double posterior, const Marginals& marginals,
                         std::span<const double> whitened) {
  if (posterior == 0) return;
  const formats::Cholesky& factor = marginals.factors[state];
  std::vector<double> expected(columns_);
  for (size_t i = 0; i < columns_; ++i) {
    for (size_t k = 0; k < whitened.size(); ++k) expected[i] += factor.Lower(i, k) * whitened[k];
    *WeightParts(state, marginals.order[i]) += posterior;
    *FirstParts(state, marginals.order[i]) += posterior * expected[i];
    for (size_t j = 0; j <= i; ++j) {
      double product = expected[i] * expected[j];
      for (size_t k = whitened.size(); k <= j; ++k)
        product += factor.Lower(i, k) * factor.Lower(j, k);
      *SecondParts(state, marginals.order[i], marginals.order[j]) += posterior * product;
    }
  }
}

}  // namespace latent::hmm
#endif
