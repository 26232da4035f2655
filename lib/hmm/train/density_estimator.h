// The M-step for a Density.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "formats/hmm/density.h"
#include "lib/hmm/density/moments.h"
#include "lib/hmm/train/observations.h"

namespace latent::hmm {

// Under kSpherical a state's columns share one variance, and under kTied all states share a matrix.
enum class Covariance { kDiagonal, kFull, kSpherical, kTied };
inline constexpr auto kCovarianceNames =
    std::to_array<std::string_view>({"diag", "full", "spherical", "tied"});

constexpr bool IsFull(Covariance covariance) {
  return covariance == Covariance::kFull || covariance == Covariance::kTied;
}

// Statistics that no data gave. Each may be empty.
struct DensityPrior {
  // So many observations in each state: counts like all the data, marks of each outcome, or for a
  // Gaussian only deviations, of the size of the column's noise.
  static DensityPrior Even(double count, const Observations& observations, size_t states,
                           Covariance covariance);

  std::vector<double> weights;          // Of the means, and shaped like them,
  std::vector<double> sums;             // as are the sums of their values.
  std::vector<double> scatter;          // Shaped like the variances.
  std::vector<double> scatter_weights;  // For each state.
};

struct DensityEstimator {
  // The moments were taken under `density`. An empty state stays as it is.
  //
  // The likelihood of a Gaussian has no upper bound, since a state can collapse onto one value, or
  // onto too few rows to have a variance. Returns the log-likelihood that such states owe to being
  // narrower than the widest state.
  double Update(const Moments& moments, formats::Density& density) const;

  std::span<const ColumnSummary> summaries;
  Covariance covariance;
  DensityPrior prior;
  bool holds_means;
  bool holds_variances;
};

}  // namespace latent::hmm
