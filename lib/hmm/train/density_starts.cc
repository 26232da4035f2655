#include "lib/hmm/train/density_starts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "lib/hmm/train/k_means.h"
#include "lib/simd/random.h"

namespace latent::hmm {
namespace {

using formats::Density;

struct Kind {
  double stay;
  bool has_windows;
  int iterations;  // Of k-means.
};
constexpr std::array<Kind, 4> kKinds = {
    {{0.9, false, 15}, {0.98, true, 15}, {0, false, 15}, {0.8, false, 0}}};

// For each column, the mean and the mean magnitude of the frames within `reach` of each.
std::vector<double> Windows(const std::vector<double>& points, size_t columns, size_t reach) {
  const size_t count = points.size() / columns;
  std::vector<double> windows(2 * points.size());
  for (size_t frame = 0; frame < count; ++frame) {
    const size_t first = frame - std::min(frame, reach);
    const size_t end = std::min(count, frame + reach + 1);
    for (size_t cell = first * columns; cell < end * columns; ++cell) {
      double* const pair = &windows[2 * (frame * columns + cell % columns)];
      pair[0] += points[cell] / (end - first);
      pair[1] += std::abs(points[cell]) / (end - first);
    }
  }
  return windows;
}

// A missing value is its column's mean. Marks keep their scale, so that a rare one does not rule.
std::vector<double> Standardised(const Observations& observations, std::vector<double> points) {
  const bool are_marks = observations.density.value().type == Density::Type::kBernoulli;
  for (size_t cell = 0; cell < points.size(); ++cell) {
    const ColumnSummary& column = observations.summaries[cell % observations.summaries.size()];
    const bool is_known = !std::isnan(points[cell]) && column.variance > 0;
    points[cell] =
        is_known ? (points[cell] - column.mean) / (are_marks ? 1 : std::sqrt(column.variance)) : 0;
  }
  return points;
}

// Each cluster also gets a little of a prior, so that none is empty or has a zero.
Density FitClusters(const Observations& observations, const std::vector<double>& sample,
                    const std::vector<State>& clusters, size_t states, bool pools) {
  const std::vector<ColumnSummary>& summaries = observations.summaries;
  const size_t columns = summaries.size();
  const auto average = [&](double prior_weight, const auto& prior, const auto& term) {
    std::vector<double> sums(states * columns);
    std::vector<double> weights(sums.size(), prior_weight);
    for (size_t i = 0; i < sample.size(); ++i) {
      if (std::isnan(sample[i])) continue;
      const size_t cell = clusters[i / columns] * columns + i % columns;
      sums[cell] += term(cell, sample[i]);
      ++weights[cell];
    }
    for (size_t cell = 0; cell < sums.size(); ++cell)
      sums[cell] = (sums[cell] + prior_weight * prior(summaries[cell % columns])) / weights[cell];
    return sums;
  };
  Density density = observations.density.value();
  const auto value_itself = [](size_t /*cell*/, double value) { return value; };
  if (density.type != Density::Type::kGaussian) {
    const auto prior = [&](const ColumnSummary& column) {
      return density.type == Density::Type::kBernoulli ? 0.5 : std::max(column.mean, 0.5);
    };
    density.means = average(0.1, prior, value_itself);
    return density;
  }
  density.means = average(1e-9, std::mem_fn(&ColumnSummary::mean), value_itself);
  density.variances =
      average(1, std::mem_fn(&ColumnSummary::noise),
              [&](size_t cell, double value) { return std::pow(value - density.means[cell], 2); });
  for (size_t cell = 0; cell < density.variances.size(); ++cell) {
    const ColumnSummary& column = summaries[cell % columns];
    density.variances[cell] = std::max(pools ? column.variance : density.variances[cell],
                                       column.noise / 100 + Density::kMinVariance);
  }
  return density;
}

}  // namespace

formats::HmmParameters DrawDensityStart(const Observations& observations, size_t states,
                                        bool is_full, bool pools, uint64_t seed, uint32_t start) {
  const Kind& kind = kKinds[start % kKinds.size()];
  const simd::Random random = simd::Random(seed).Fork(start);
  const size_t columns = observations.summaries.size();
  const std::vector<double> sample = observations.Sample(random.Fork(0));
  std::vector<double> points = Standardised(observations, sample);
  if (kind.has_windows) {
    const size_t reach = size_t{2} << 2 * (start / kKinds.size() % 3);
    points = Windows(points, columns, std::min(reach, 1 + sample.size() / columns / 20));
  }
  const std::vector<State> clusters =
      KMeans(points, columns * (kind.has_windows ? 2 : 1), states, kind.iterations, random);

  Density density = FitClusters(observations, sample, clusters, states, pools);
  SetFull(density, is_full);
  formats::HmmParameters model{.states = formats::Alphabet::Numbers(states),
                               .start = std::vector(states, 1.0 / states),
                               .density = std::move(density)};
  for (State state = 0; state < states; ++state) {
    std::vector<double> moves(states, (1 - kind.stay) / states);
    moves[state] += kind.stay;
    model.transition.emplace_back(moves);
  }
  return model;
}

void ReachAllRows(const Observations& observations, formats::HmmParameters& model) {
  if (!model.density || model.density->variances.empty()) return;
  const size_t columns = observations.summaries.size();
  for (size_t i = 0; i < columns; ++i) {
    model.density->variances[i * (model.density->is_full ? columns + 1 : 1)] +=
        std::pow(observations.summaries[i].range, 2) / -Density::kMinLogLikelihood * 4 * columns;
  }
}

void SetFull(Density& density, bool is_full) {
  if (density.variances.empty() || density.is_full == is_full) return;
  const size_t columns = density.columns.size();
  std::vector<double> variances(density.means.size() * (is_full ? columns : 1));
  for (size_t cell = 0; cell < density.means.size(); ++cell) {
    variances[is_full ? cell * columns + cell % columns : cell] =
        density.Variance(cell / columns, cell % columns);
  }
  density.variances = std::move(variances);
  density.is_full = is_full;
}

}  // namespace latent::hmm
