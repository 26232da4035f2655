#include "formats/hmm/density.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

#include "formats/format_error.h"
#include "formats/hmm/cholesky.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

using Type = Density::Type;

void CheckRows(std::span<const double> values, std::string_view key, size_t count, double least,
               double most) {
  if (values.size() != count) {
    throw FormatError(fmt::format("'{}' needs {} values, in a row for each state, but has {}", key,
                                  count, values.size()));
  }
  for (const double value : values) {
    if (value >= least && value <= most) continue;
    throw FormatError(
        fmt::format("'{}' holds {}, which is not from {} to {}", key, value, least, most));
  }
}

void CheckCovariances(const Density& density, const Alphabet& states) {
  constexpr double kRounding = 1e-6;
  const size_t size = density.columns.size();
  for (size_t state = 0; state < states.size(); ++state) {
    const auto matrix = std::span(density.variances).subspan(state * size * size, size * size);
    const auto refuse = [&](std::string_view quality) {
      throw FormatError(
          fmt::format("the covariances of state {} are not {}", Quote(states[state]), quality));
    };
    const auto factors = Cholesky::Of(matrix, size);
    if (!factors) return refuse("positive definite");
    for (size_t i = 0; i < size; ++i) {
      if (std::pow(factors->Lower(i, i), 2) < Density::kMinVariance / 2) refuse("large enough");
      for (size_t j = 0; j < i; ++j) {
        const double scale = std::sqrt(matrix[i * size + i]) * std::sqrt(matrix[j * size + j]);
        if (std::abs(matrix[i * size + j] - matrix[j * size + i]) > kRounding * scale)
          refuse("symmetric");
      }
    }
  }
}

double ValueAt(std::string_view rows, size_t index) {
  double value = 0;
  std::memcpy(&value, rows.data() + index * sizeof(value), sizeof(value));
  return value;
}

// Whether every value is from 0 to `most`, or also its negative if `is_signed`. NaN is not. Such
// doubles sort as their bits do, and on those the loop is vectorised.
bool AreAllWithin(std::string_view rows, double most, bool is_signed) {
  const uint64_t mask = is_signed ? INT64_MAX : UINT64_MAX;
  uint64_t signs = 0;
  for (size_t i = 0; i < rows.size() / sizeof(double); ++i) {
    uint64_t bits = 0;
    std::memcpy(&bits, rows.data() + i * sizeof(bits), sizeof(bits));
    signs |= (bits & mask) | (std::bit_cast<uint64_t>(most) - (bits & mask));
  }
  return signs <= INT64_MAX;
}

template <class IsBad>
std::optional<ValueFault> FindFirst(std::string_view rows, size_t columns, std::string_view wanted,
                                    const IsBad& is_bad) {
  for (size_t i = 0; i < rows.size() / sizeof(double); ++i) {
    if (is_bad(ValueAt(rows, i)))
      return ValueFault{i / columns, i % columns,
                        fmt::format("{} is not {}", ValueAt(rows, i), wanted)};
  }
  return std::nullopt;
}

std::optional<ValueFault> FindPartialRow(std::string_view rows, size_t columns) {
  for (size_t row = 0; row < rows.size() / sizeof(double) / columns; ++row) {
    size_t missing = 0;
    for (size_t i = 0; i < columns; ++i)
      missing += std::isnan(ValueAt(rows, row * columns + i)) ? 1 : 0;
    if (missing == 0 || missing == columns) continue;
    size_t column = 0;
    while (!std::isnan(ValueAt(rows, row * columns + column))) ++column;
    return ValueFault{row, column, "this state's likelihood is missing, but not the others'"};
  }
  return std::nullopt;
}

}  // namespace

void CheckDensity(const Density& density, const Alphabet& states) {
  const size_t columns = density.columns.size();
  if (columns == 0) throw FormatError("the emission has no columns");
  RequireWithinLimit(columns, "columns", kMaxColumns);
  if ((density.is_given() ? !density.means.empty() : !density.priors.empty()) ||
      (density.type != Type::kGaussian && (density.is_full || !density.variances.empty())))
    throw FormatError("the emission has parameters of another type");
  if (density.is_given()) {
    if (columns != states.size()) throw FormatError("likelihoods need a column for each state");
    if (!density.priors.empty())
      CheckRows(density.priors, "priors", columns, 1 / Density::kMaxValue, Density::kMaxValue);
    return;
  }
  const bool is_gaussian = density.type == Type::kGaussian;
  CheckRows(density.means, kMeansNames[static_cast<size_t>(density.type)], states.size() * columns,
            is_gaussian ? -Density::kMaxValue : 0,
            is_gaussian                      ? Density::kMaxValue
            : density.type == Type::kPoisson ? Density::kMaxCount
                                             : 1);
  if (!is_gaussian) return;
  CheckRows(density.variances, density.is_full ? "covariances" : "variances",
            states.size() * density.variances_per_state(),
            density.is_full ? -Density::kMaxVariance : Density::kMinVariance,
            Density::kMaxVariance);
  if (density.is_full) CheckCovariances(density, states);
}

// Every comparison is false for NaN.
std::optional<ValueFault> FindValueFault(Type type, std::string_view rows, size_t columns) {
  if (type != Type::kPoisson && type != Type::kBernoulli &&
      AreAllWithin(rows, -Density::kMinLogLikelihood, /*is_signed=*/type != Type::kLikelihoods))
    return std::nullopt;
  std::optional<ValueFault> fault;
  switch (type) {
    case Type::kGaussian:
      return FindFirst(rows, columns, "a number between -1e100 and 1e100",
                       [](double x) { return std::abs(x) > Density::kMaxValue; });
    case Type::kPoisson:
      return FindFirst(rows, columns, "a count, which is a whole number from 0", [](double x) {
        return std::abs(std::abs(x) + 0x1p52 - 0x1p52 - x) > 0 || std::abs(x) > Density::kMaxCount;
      });
    case Type::kBernoulli:
      return FindFirst(rows, columns, "0 or 1", [](double x) { return std::abs(x * (x - 1)) > 0; });
    case Type::kLikelihoods:
      fault = FindFirst(rows, columns, "a likelihood, though it could be the logarithm of one",
                        [](double x) { return x < 0 || x > 1e300; });
      break;
    case Type::kLogLikelihoods:
      fault = FindFirst(rows, columns, "a log-likelihood of at most 1e12",
                        [](double x) { return x > -Density::kMinLogLikelihood; });
  }
  return fault ? fault : FindPartialRow(rows, columns);
}

}  // namespace latent::formats
