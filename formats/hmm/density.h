// The emissions of a hidden Markov model whose observations are rows of numbers.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/hmm/alphabet.h"

namespace latent::formats {

// In an observation, NaN is a missing value, which says nothing of the state.
struct Density {
  // In the last two, the observation has a column for each state, which holds its likelihood.
  enum class Type { kGaussian, kPoisson, kBernoulli, kLikelihoods, kLogLikelihoods };

  // Within these, no product or square is NaN.
  static constexpr double kMaxValue = 1e100;
  static constexpr double kMinVariance = 1e-200;
  static constexpr double kMaxVariance = 1e201;
  static constexpr double kMaxCount = 1e15;
  // An observation whose log-likelihood is lower in every state is impossible.
  static constexpr double kMinLogLikelihood = -1e12;

  bool is_given() const { return type >= Type::kLikelihoods; }
  size_t variances_per_state() const { return columns.size() * (is_full ? columns.size() : 1); }
  double Variance(size_t state, size_t column) const {
    return variances[state * variances_per_state() + column * (is_full ? columns.size() + 1 : 1)];
  }

  Type type = Type::kGaussian;
  Alphabet columns;
  std::vector<double> means;      // [state][column]: also Poisson's rates, and the chances of a 1.
  std::vector<double> variances;  // A Gaussian's: [state][column], or [state][column][column].
  bool is_full = false;
  std::vector<double> priors;  // [state], or empty. Given likelihoods are divided by them.
};

// What a file calls each type, and its means.
inline constexpr auto kDensityNames = std::to_array<std::string_view>(
    {"gaussian", "poisson", "bernoulli", "likelihoods", "log-likelihoods"});
inline constexpr auto kMeansNames =
    std::to_array<std::string_view>({"means", "rates", "probabilities"});

// A wrong shape, a parameter out of range, and a covariance matrix that is not symmetric and
// positive definite are FormatErrors.
void CheckDensity(const Density& density, const Alphabet& states);

struct ValueFault {
  size_t row;
  size_t column;
  std::string cause;
};

// The first value that this type cannot take, among rows of `columns` doubles.
std::optional<ValueFault> FindValueFault(Density::Type type, std::string_view rows, size_t columns);

}  // namespace latent::formats
