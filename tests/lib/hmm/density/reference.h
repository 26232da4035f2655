// Random models of measurements, and the textbook's algorithms for them, in long double logarithms.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <span>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/frames.h"
#include "lib/hmm/sample/density_sampler.h"

namespace latent::hmm {

using Type = formats::Density::Type;
using Logs = std::vector<std::vector<long double>>;  // [frame][state]

struct DensityShape {
  Type type;
  size_t states;
  size_t columns;
  bool is_full = false;
  double spread = 2;      // Of the means.
  bool is_chain = false;  // The states follow each other from left to right.
};

inline formats::HmmParameters RandomDensityModel(const DensityShape& shape, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform(0.05, 0.95);
  formats::HmmParameters model{.states = formats::Alphabet::Numbers(shape.states)};
  formats::Density density{.type = shape.type,
                           .columns = formats::Alphabet::Numbers(shape.columns),
                           .is_full = shape.is_full};
  for (size_t state = 0; state < shape.states; ++state) {
    std::vector<double> moves(shape.states);
    for (size_t to = 0; to < shape.states; ++to) {
      if (!shape.is_chain || to == state + 1) moves[to] = uniform(random);
    }
    moves[state] = (shape.is_chain ? 100 : 5) * shape.states;
    model.transition.push_back(formats::Distribution(moves).Normalised());
    if (density.is_given()) density.priors.push_back(uniform(random));
    std::vector<double> loadings;
    for (size_t i = 0; i < shape.columns && !density.is_given(); ++i) {
      density.means.push_back(uniform(random) *
                              (shape.type == Type::kBernoulli ? 1 : 5 * shape.spread));
      loadings.push_back(uniform(random) - 0.5);
    }
    for (size_t i = 0; i < shape.columns && shape.type == Type::kGaussian; ++i) {
      for (size_t j = shape.is_full ? 0 : i; j < (shape.is_full ? shape.columns : i + 1); ++j)
        density.variances.push_back(4 * loadings[i] * loadings[j] + (i == j ? uniform(random) : 0));
    }
  }
  std::vector<double> start(shape.states, shape.is_chain ? 0 : 1);
  start[0] = 1;
  model.start = formats::Distribution(start).Normalised();
  model.density = density;
  formats::CheckAndNormalise(model);
  return model;
}

// A tenth of the frames come from any state at all, and some values are missing.
inline std::vector<double> RandomValues(const formats::HmmParameters& model, size_t length,
                                        std::mt19937& random) {
  const DensityTables tables(model.density.value(), model.states.size());
  const bool is_given = tables.parameters.is_given();
  std::vector<double> values;
  for (size_t frame = 0, state = 0; frame < length; ++frame) {
    const std::vector<double> moves = model.transition[state].Dense();
    state = std::discrete_distribution<size_t>(moves.begin(), moves.end())(random);
    if (!is_given)
      DrawFrame(tables, random() % 10 == 0 ? random() % tables.states : state,
                simd::Random(random()), values);
    for (size_t i = 0; i < tables.columns && is_given; ++i) {
      const double log =
          std::uniform_real_distribution<double>(-9, 2)(random) + (i == state ? 3 : 0);
      values.push_back(tables.parameters.type == Type::kLikelihoods ? std::exp(log) : log);
    }
    if (random() % 20 == 0) std::fill(values.end() - tables.columns, values.end(), NAN);
    if (random() % 20 == 0 && !is_given)
      values[values.size() - 1 - random() % tables.columns] = NAN;
  }
  return values;
}

// Conditions on one column after another, which needs no factor of the matrix.
inline long double GaussianLog(const formats::Density& density, size_t state,
                               std::span<const double> row) {
  const size_t size = row.size();
  std::vector<long double> means(&density.means[state * size], &density.means[state * size] + size);
  std::vector<long double> matrix(size * size);
  for (size_t i = 0; i < size * size; ++i) {
    if (density.is_full) matrix[i] = density.variances[state * size * size + i];
    if (i % (size + 1) == 0) matrix[i] = density.Variance(state, i / size);
  }
  long double log = 0;
  for (size_t i = 0; i < size; ++i) {
    if (std::isnan(row[i])) continue;
    const long double variance = matrix[i * size + i];
    const long double deviation = row[i] - means[i];
    log -= (std::log(2 * std::numbers::pi_v<long double> * variance) +
            deviation * deviation / variance) /
           2;
    for (size_t j = i + 1; j < size; ++j) {
      means[j] += matrix[j * size + i] / variance * deviation;
      for (size_t k = i + 1; k < size; ++k)
        matrix[j * size + k] -= matrix[j * size + i] * matrix[i * size + k] / variance;
    }
  }
  return log;
}

inline long double LogDensity(const formats::Density& density, size_t state,
                              std::span<const double> row) {
  if (density.type == Type::kGaussian) return GaussianLog(density, state, row);
  if (density.is_given()) {
    if (std::isnan(row[state])) return 0;
    const long double value = row[state];
    return (density.type == Type::kLikelihoods ? std::log(value) : value) -
           std::log(density.priors[state]);
  }
  long double log = 0;
  for (size_t i = 0; i < row.size(); ++i) {
    const long double mean = density.means[state * row.size() + i];
    if (std::isnan(row[i])) continue;
    log += density.type == Type::kPoisson
               ? row[i] * std::log(mean) - mean - std::lgamma(row[i] + 1.0L)
               : std::log(row[i] == 1 ? mean : 1 - mean);
  }
  return log;
}

struct DensityReference {
  DensityReference(const formats::HmmParameters& model, std::span<const double> values) {
    const size_t states = model.states.size();
    const size_t columns = model.density.value().columns.size();
    const size_t length = values.size() / columns;
    Logs moves(states);
    Logs emissions(length);
    for (size_t state = 0; state < states; ++state) {
      for (const long double move : model.transition[state].Dense())
        moves[state].push_back(std::log(move));
      for (size_t t = 0; t < length; ++t)
        emissions[t].push_back(
            LogDensity(model.density.value(), state, values.subspan(t * columns, columns)));
    }
    Logs forward(length, std::vector<long double>(states, -INFINITY));
    Logs backward = forward;
    Logs best = forward;
    std::vector<std::vector<State>> before(length, std::vector<State>(states));
    backward.back().assign(states, 0);
    for (size_t t = 0, u = length - 1; t < length; ++t, --u) {
      for (size_t to = 0; to < states; ++to) {
        if (t == 0) forward[0][to] = best[0][to] = std::log(model.start[to] * 1.0L);
        for (size_t from = 0; from < states && t > 0; ++from) {
          Add(forward[t][to], forward[t - 1][from] + moves[from][to]);
          Add(backward[u][from], moves[from][to] + emissions[u + 1][to] + backward[u + 1][to]);
          if (best[t - 1][from] + moves[from][to] > best[t][to]) before[t][to] = from;
          best[t][to] = std::max(best[t][to], best[t - 1][from] + moves[from][to]);
        }
        forward[t][to] += emissions[t][to];
        best[t][to] += emissions[t][to];
      }
    }
    path.assign(length, std::ranges::max_element(best.back()) - best.back().begin());
    path_score = best.back()[path.back()];
    for (size_t t = length - 1; t > 0; --t) path[t - 1] = before[t][path[t]];
    for (const long double log : forward.back()) Add(likelihood, log);
    for (size_t t = 0; t < length; ++t) {
      long double so_far = -INFINITY;
      for (const long double log : forward[t]) Add(so_far, log);
      for (size_t state = 0; state < states; ++state) {
        filtered.push_back(std::exp(forward[t][state] - so_far));
        smoothed.push_back(std::exp(forward[t][state] + backward[t][state] - likelihood));
      }
    }
  }

  static void Add(long double& sum, long double log) {
    if (log == -INFINITY) return;
    sum = std::max(sum, log) + std::log1p(std::exp(-std::abs(sum - log)));
  }

  std::vector<State> path;
  long double path_score;
  long double likelihood = -INFINITY;
  std::vector<double> filtered;
  std::vector<double> smoothed;
};

}  // namespace latent::hmm
