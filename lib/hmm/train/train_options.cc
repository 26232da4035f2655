#include "lib/hmm/train/train_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/limits.h"
#include "lib/hmm/train/density_starts.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

void RequireShape(const std::vector<double>& counts, size_t cells) {
  const auto is_finite = [](double count) { return std::isfinite(count); };
  if (counts.empty() || (counts.size() == cells && std::ranges::all_of(counts, is_finite))) return;
  throw formats::OptionError("pseudocounts must be finite, and have the shape of their part");
}

void RequireTransition(const Observations& observations) {
  for (size_t i = 0; i < observations.sequences.size(); ++i) {
    if (observations.sequences.Length(i) > 1) return;
  }
  if (observations.density) {
    throw data::DataError(observations.input,
                          "no sequence has two rows, so no transition can be learnt");
  }
  throw data::DataError(observations.input,
                        "no sequence has two symbols, so no transition can be learnt",
                        "see --separator, --tokens and --per file");
}

void SettleDensity(const Observations& observations, const formats::Density& wanted,
                   TrainOptions& options) {
  const Covariance covariance = options.covariance.value();
  if (options.init) SetFull(options.init->density.value(), IsFull(covariance));
  if (wanted.is_given()) {
    if (!options.init || options.drawn.any())
      throw formats::OptionError("given likelihoods need an initial model");
    return;
  }
  if (options.pseudocount > 0)
    options.prior =
        DensityPrior::Even(options.pseudocount, observations, options.states, covariance);
  const size_t columns = wanted.columns.size();
  RequireShape(options.prior.weights, options.states * columns);
  RequireShape(options.prior.sums, options.states * columns);
  RequireShape(options.prior.scatter,
               options.states * columns * (IsFull(covariance) ? columns : 1));
  RequireShape(options.prior.scatter_weights, options.states);
}

}  // namespace

TrainOptions Settled(const Observations& observations, TrainOptions options) {
  constexpr double kTolerance = 0.01;
  constexpr double kTolerancePerRow = 1e-8;
  const size_t states = options.init ? options.init->states.size() : options.states;
  if (states == 0 || states > formats::kMaxStates)
    throw formats::OptionError(fmt::format("states must be from 1 to {}", formats::kMaxStates));
  if (options.states != 0 && options.states != states)
    throw formats::OptionError(fmt::format("the initial model has {} states", states));
  options.states = states;
  options.tolerance = options.tolerance.value_or(
      observations.density
          ? std::min(kTolerance, kTolerancePerRow * observations.sequences.frames())
          : kTolerance);
  if (!(*options.tolerance >= 0)) throw formats::OptionError("tolerance must be at least 0");

  if (!observations.density || observations.density->type != formats::Density::Type::kGaussian) {
    if (options.covariance) throw formats::OptionError("only Gaussian emissions have covariances");
    options.drawn.variance = options.drawn.emission;
  }
  const bool starts_full = options.init && options.init->density && options.init->density->is_full;
  options.covariance =
      options.covariance.value_or(starts_full ? Covariance::kFull : Covariance::kDiagonal);

  const size_t symbols = observations.symbols.size();
  if (const double count = options.pseudocount; count > 0) {
    parallel::RequireMemory(8.0 * states * (states + symbols), "the pseudocounts");
    options.pseudocounts = {std::vector(states, count), std::vector(states * states, count),
                            std::vector(states * symbols, count)};
  }
  RequireShape(options.pseudocounts.start, states);
  RequireShape(options.pseudocounts.transition, states * states);
  RequireShape(options.pseudocounts.emission, states * symbols);
  if (observations.density) {
    SettleDensity(observations, *observations.density, options);
  } else if (!observations.has_symbols()) {
    throw data::NoDataIn(observations.input, "there are no symbols to train on");
  }
  RequireTransition(observations);
  return options;
}

bool TreatsStatesAlike(const TrainOptions& options) {
  const auto repeats = [](const std::vector<double>& counts, size_t period) {
    return std::equal(counts.begin() + std::min<ptrdiff_t>(period, std::ssize(counts)),
                      counts.end(), counts.begin());
  };
  const auto has_equal_rows = [&](const std::vector<double>* counts) {
    return repeats(*counts, counts->size() / options.states);
  };
  const DensityPrior& prior = options.prior;
  return repeats(options.pseudocounts.transition, 1) &&
         std::ranges::all_of(
             std::array{&options.pseudocounts.start, &options.pseudocounts.emission, &prior.weights,
                        &prior.sums, &prior.scatter, &prior.scatter_weights},
             has_equal_rows);
}

}  // namespace latent::hmm
