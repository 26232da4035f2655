#include "lib/hmm/density/log_density_kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/density/log_density_kernels.cc"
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
HWY_INLINE auto IsPresent(Vector value) { return hn::Eq(value, value); }

// The natural logarithm, to 3 units in the last place. Highway's own fuses operations.
HWY_INLINE Vector Log(Vector x) {
  constexpr hn::RebindToUnsigned<decltype(kTag)> kBits;
  const auto is_tiny = hn::Lt(x, All(0x1p-900));
  const auto bits = hn::BitCast(kBits, hn::IfThenElse(is_tiny, hn::Mul(x, All(0x1p100)), x));
  // The fraction is from the root of a half up to the root of two.
  const auto root = hn::BitCast(kBits, All(std::numbers::sqrt2 / 2));
  const auto one = hn::BitCast(kBits, All(1));
  const auto biased = hn::ShiftRight<52>(hn::Add(bits, hn::Sub(one, root)));
  const Vector fraction = hn::BitCast(kTag, hn::Add(hn::Sub(bits, hn::ShiftLeft<52>(biased)), one));
  const Vector exponent =
      hn::Sub(hn::Or(hn::BitCast(kTag, biased), All(0x1p52)),
              hn::IfThenElse(is_tiny, All(0x1p52 + 1023 + 100), All(0x1p52 + 1023)));

  const Vector z = hn::Div(hn::Sub(fraction, All(1)), hn::Add(fraction, All(1)));
  const Vector square = hn::Mul(z, z);
  // Estrin's scheme, whose steps need not wait for each other.
  const auto pair = [&](int power) HWY_ATTR {
    return hn::Add(All(2.0 / power), hn::Mul(square, All(2.0 / (power + 2))));
  };
  const Vector fourth = hn::Mul(square, square);
  const Vector eighth = hn::Mul(fourth, fourth);
  const Vector high =
      hn::Add(hn::Add(pair(9), hn::Mul(fourth, pair(13))), hn::Mul(eighth, pair(17)));
  const Vector series = hn::Add(hn::Add(pair(1), hn::Mul(fourth, pair(5))), hn::Mul(eighth, high));
  return hn::IfThenElse(hn::Eq(x, All(0)), All(-std::numeric_limits<double>::infinity()),
                        hn::Add(hn::Mul(exponent, All(std::numbers::ln2)), hn::Mul(z, series)));
}

double LogFactorial(double count) {
  const auto log_gamma = [](double x) {
    int sign = 0;
    return lgamma_r(x, &sign);
  };
  static const auto small = [&] {
    std::array<double, 2048> table;
    for (size_t i = 0; i < table.size(); ++i) table[i] = log_gamma(i + 1);
    return table;
  }();
  if (count < small.size()) return small[static_cast<int>(count)];
  return std::isnan(count) ? 0 : log_gamma(count + 1);
}

// Sets each state's cells to `shared`, plus term(cell of the tables, values) for each column.
template <class Term>
HWY_INLINE void SumColumns(const DensityTables& tables, const double* shared, Tile& tile,
                           const Term& term) {
  constexpr size_t kVectors = 3;  // They share the loads of the parameters.
  static_assert(Tile::kFrames % (kVectors * Tile::kLanes) == 0);
  const size_t columns = tables.columns;
  const double* const values = tile.Values(0);
  for (State state = 0; state < tables.states; ++state) {
    double* const cells = tile.Cells(state);
    for (size_t first = 0, end = tile.padded_frames(); first < end; first += kVectors * kLanes) {
      Vector sums[kVectors];
      for (size_t v = 0; v < kVectors; ++v)
        sums[v] = shared != nullptr ? hn::Load(kTag, shared + first + v * kLanes) : All(0);
      for (size_t column = 0; column < columns; ++column) {
        for (size_t v = 0; v < kVectors; ++v) {
          const Vector x = hn::Load(kTag, values + column * Tile::kFrames + first + v * kLanes);
          sums[v] =
              hn::Add(sums[v], hn::IfThenElseZero(IsPresent(x), term(state * columns + column, x)));
        }
      }
      for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], kTag, cells + first + v * kLanes);
    }
  }
}

void FullGaussians(const DensityTables& tables, Tile& tile) {
  const size_t columns = tables.columns;
  double* const deviations = tile.Scratch(0);
  for (State state = 0; state < tables.states; ++state) {
    const double* const means = &tables.parameters.means[state * columns];
    const double* const inverse = tables.whole->factors[state].inverse.data();
    const Vector normaliser = All(tables.whole->log_normalisers[state]);
    for (size_t first = 0, end = tile.padded_frames(); first < end; first += kLanes) {
      Vector squares = All(0);
      for (size_t i = 0; i < columns; ++i) {
        const Vector deviation = hn::Sub(hn::Load(kTag, tile.Values(i) + first), All(means[i]));
        hn::Store(deviation, kTag, deviations + i * kLanes);
        Vector whitened = hn::Mul(deviation, All(inverse[i * columns + i]));
        for (size_t j = 0; j < i; ++j) {
          whitened = hn::Add(whitened, hn::Mul(hn::Load(kTag, deviations + j * kLanes),
                                               All(inverse[i * columns + j])));
        }
        squares = hn::Add(squares, hn::Mul(whitened, whitened));
      }
      hn::Store(
          hn::IfThenElseZero(IsPresent(squares), hn::Sub(normaliser, hn::Mul(squares, All(0.5)))),
          kTag, tile.Cells(state) + first);
    }
  }
}

void GivenLikelihoods(const DensityTables& tables, Tile& tile) {
  const bool are_logs = tables.parameters.type == DensityTables::Type::kLogLikelihoods;
  for (State state = 0; state < tables.states; ++state) {
    const Vector constant = All(tables.constants[state]);
    for (size_t first = 0, end = tile.padded_frames(); first < end; first += kLanes) {
      const Vector x = hn::Load(kTag, tile.Values(state) + first);
      hn::Store(hn::IfThenElseZero(IsPresent(x), hn::Add(are_logs ? x : Log(x), constant)), kTag,
                tile.Cells(state) + first);
    }
  }
}

}  // namespace

void LogDensities(const DensityTables& tables, Tile& tile) {
  if (tables.parameters.is_given()) return GivenLikelihoods(tables, tile);
  if (tables.parameters.is_full) return FullGaussians(tables, tile);
  const double* const means = tables.parameters.means.data();
  const double* const constants = tables.constants.data();
  const double* const factors = tables.factors.data();

  if (tables.parameters.type == DensityTables::Type::kGaussian) {
    return SumColumns(tables, nullptr, tile, [=](size_t cell, Vector x) HWY_ATTR {
      const Vector distance = hn::Mul(hn::Sub(x, All(means[cell])), All(factors[cell]));
      return hn::Sub(All(constants[cell]), hn::Mul(distance, distance));
    });
  }
  if (tables.parameters.type == DensityTables::Type::kBernoulli) {
    return SumColumns(tables, nullptr, tile, [=](size_t cell, Vector x) HWY_ATTR {
      return hn::IfThenElse(hn::Eq(x, All(0)), All(constants[cell]), All(factors[cell]));
    });
  }
  double* const shared = tile.Scratch(0);
  std::fill_n(shared, Tile::kFrames, 0.0);
  for (size_t column = 0; column < tables.columns; ++column) {
    const double* const counts = tile.Values(column);
    for (size_t i = 0, end = tile.frames(); i < end; ++i) shared[i] -= LogFactorial(counts[i]);
  }
  SumColumns(tables, shared, tile, [=](size_t cell, Vector x) HWY_ATTR {
    return hn::Add(All(constants[cell]),
                   hn::IfThenZeroElse(hn::Eq(x, All(0)), hn::Mul(x, All(factors[cell]))));
  });
}

bool AnyMissing(const DensityTables& tables, const Tile& tile) {
  size_t present = 0;
  for (size_t column = 0; column < tables.columns; ++column) {
    for (size_t first = 0, end = tile.padded_frames(); first < end; first += kLanes)
      present += hn::CountTrue(kTag, IsPresent(hn::Load(kTag, tile.Values(column) + first)));
  }
  return present < tile.frames() * tables.columns;
}

}  // namespace latent::hmm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::hmm {

HWY_EXPORT(LogDensities);
HWY_EXPORT(AnyMissing);

void SetLogDensities(const DensityTables& tables, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(LogDensities)(tables, tile);
}

bool HasMissingValues(const DensityTables& tables, const Tile& tile) {
  return HWY_DYNAMIC_DISPATCH(AnyMissing)(tables, tile);
}

}  // namespace latent::hmm
#endif
