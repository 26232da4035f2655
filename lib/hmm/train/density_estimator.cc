#include "lib/hmm/train/density_estimator.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "formats/hmm/cholesky.h"

namespace latent::hmm {
namespace {

using formats::Density;

constexpr double kEmpty = 1e-10;
constexpr double kLeastMean = 1e-10;  // What training has not seen stays possible.

double At(const std::vector<double>& values, size_t index) {
  return values.empty() ? 0 : values[index];
}

double Bounded(Density::Type type, double mean, double before) {
  if (type == Density::Type::kGaussian) return mean;
  const bool is_bernoulli = type == Density::Type::kBernoulli;
  if (before == 0 || (is_bernoulli && before == 1)) return before;
  return std::clamp(mean, kLeastMean, is_bernoulli ? 1 - kLeastMean : Density::kMaxCount);
}

// The numerators and denominators of the variances, each shaped like those.
struct Scatter {
  std::vector<double> sums;
  std::vector<double> weights;
};

// `shifts` lead from the means that the moments were taken about to those of the density.
Scatter ScatterAbout(const Density& density, std::span<const double> shifts, const Moments& moments,
                     const DensityPrior& prior) {
  const size_t columns = density.columns.size();
  Scatter scatter;
  for (size_t cell = 0; cell < density.means.size(); ++cell) {
    const State state = cell / columns;
    const size_t i = cell % columns;
    const auto from_prior = [&](size_t at) {
      const double weight = At(prior.weights, at);
      return weight == 0 ? 0
                         : (weight * density.means[at] - At(prior.sums, at)) / std::sqrt(weight);
    };
    for (size_t j = density.is_full ? 0 : i; j < (density.is_full ? columns : i + 1); ++j) {
      const size_t other = state * columns + j;
      const double weight = moments.Weight(state, i);
      const double crossed =
          shifts[cell] * moments.First(state, j) + shifts[other] * moments.First(state, i);
      scatter.sums.push_back(
          moments.Second(state, i, j) - crossed + weight * (shifts[cell] * shifts[other]) +
          from_prior(cell) * from_prior(other) + At(prior.scatter, scatter.sums.size()));
      scatter.weights.push_back(weight + At(prior.scatter_weights, state));
    }
  }
  return scatter;
}

// Gives each state the total of all.
void Pool(std::vector<double>& cells, size_t per_state) {
  for (size_t i = per_state; i < cells.size(); ++i) cells[i % per_state] += cells[i];
  for (size_t i = per_state; i < cells.size(); ++i) cells[i] = cells[i % per_state];
}

// Returns whether any was too low. At the floor, a rounded value has the probability 1. A constant
// column does not count.
bool RaiseToFloor(std::span<double> variances, std::span<const ColumnSummary> summaries,
                  bool is_full) {
  const size_t columns = summaries.size();
  const auto floor = [&](size_t column) {
    return std::max(std::pow(summaries[column].resolution, 2) / (2 * std::numbers::pi),
                    Density::kMinVariance);
  };
  bool is_raised = false;
  for (size_t column = 0; column < columns; ++column) {
    double& variance = variances[column * (is_full ? columns + 1 : 1)];
    is_raised = is_raised || (variance < floor(column) && summaries[column].variance > 0);
    variance = std::clamp(variance, floor(column), Density::kMaxVariance);
  }
  for (double step = 1; is_full; step *= 2) {
    std::vector<double> lowered(variances.begin(), variances.end());
    for (size_t i = 0; i < columns; ++i)
      lowered[i * (columns + 1)] -= std::max(floor(i), 1e-13 * lowered[i * (columns + 1)]) / 2;
    if (formats::Cholesky::Of(lowered, columns)) break;
    for (size_t i = 0; i < columns; ++i) variances[i * (columns + 1)] += step * floor(i);
    is_raised = true;
  }
  return is_raised;
}

double LogDeviation(const Density& density, State state) {
  const size_t columns = density.columns.size();
  const size_t per_state = density.variances_per_state();
  const auto factors =
      density.is_full
          ? formats::Cholesky::Of({&density.variances[state * per_state], per_state}, columns)
          : std::nullopt;
  double sum = 0;
  for (size_t i = 0; i < columns; ++i)
    sum += std::log(factors ? factors->Lower(i, i) : std::sqrt(density.Variance(state, i)));
  return sum;
}

}  // namespace

DensityPrior DensityPrior::Even(double count, const Observations& observations, size_t states,
                                Covariance covariance) {
  const Density::Type type = observations.density.value().type;
  const bool is_bernoulli = type == Density::Type::kBernoulli;
  DensityPrior prior;
  for (size_t state = 0; state < states; ++state) {
    for (const ColumnSummary& column : observations.summaries) {
      if (type != Density::Type::kGaussian) {
        prior.weights.push_back(is_bernoulli ? 2 * count : count);
        prior.sums.push_back(is_bernoulli ? count : count * column.mean);
        continue;
      }
      for (const ColumnSummary& other : observations.summaries) {
        if (&other == &column || IsFull(covariance))
          prior.scatter.push_back(&other == &column ? count * column.noise : 0);
      }
    }
    prior.scatter_weights.push_back(count);
  }
  return prior;
}

double DensityEstimator::Update(const Moments& moments, Density& density) const {
  if (density.is_given()) return 0;
  const size_t columns = density.columns.size();
  const size_t states = density.means.size() / columns;
  std::vector<double> shifts(density.means.size());
  for (size_t cell = 0; cell < shifts.size() && !holds_means; ++cell) {
    double& mean = density.means[cell];
    const double weight = moments.Weight(cell / columns, cell % columns) + At(prior.weights, cell);
    if (weight < kEmpty) continue;
    const double pull = At(prior.sums, cell) - At(prior.weights, cell) * mean;
    const double moved = Bounded(
        density.type, mean + (moments.First(cell / columns, cell % columns) + pull) / weight, mean);
    shifts[cell] = moved - std::exchange(mean, moved);
  }
  if (density.type != Density::Type::kGaussian || holds_variances) return 0;

  const size_t per_state = density.variances_per_state();
  Scatter scatter = ScatterAbout(density, shifts, moments, prior);
  if (covariance == Covariance::kTied) {
    Pool(scatter.sums, per_state);
    Pool(scatter.weights, per_state);
  }
  std::vector<State> collapsed;
  double widest = -INFINITY;
  for (State state = 0; state < states; ++state) {
    const std::span variances(&density.variances[state * per_state], per_state);
    for (size_t i = 0, cell = state * per_state; i < per_state; ++i, ++cell) {
      if (scatter.weights[cell] >= kEmpty)
        variances[i] = scatter.sums[cell] / scatter.weights[cell];
    }
    if (covariance == Covariance::kSpherical)
      std::ranges::fill(variances, std::reduce(variances.begin(), variances.end()) / columns);
    const bool is_raised = RaiseToFloor(variances, summaries, density.is_full);
    const double rows_needed =
        covariance == Covariance::kTied ? 0 : 1.5 + (density.is_full ? columns : 1);
    if (is_raised || scatter.weights[state * per_state] < rows_needed) collapsed.push_back(state);
    widest = std::max(widest, LogDeviation(density, state));
  }
  double unearned = 0;
  for (const State state : collapsed)
    unearned += moments.Weight(state, 0) * (widest - LogDeviation(density, state));
  return unearned;
}

}  // namespace latent::hmm
