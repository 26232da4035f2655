#include "lib/hmm/train/starts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "lib/hmm/states.h"
#include "lib/simd/random.h"

namespace latent::hmm {
namespace {

using formats::Distribution;
using formats::HmmParameters;

constexpr double kSlightNoise = 0.2;

struct Kind {
  double stay;  // The share of a state's transitions that is moved to staying; if negative, the
                // share of staying that is taken away.
  double
      noise;  // In the emissions. Over long segments, a state that is far off would never be used.
};
constexpr std::array<Kind, 4> kKinds = {{{0.5, 1}, {0, 1}, {0.999, 0.05}, {-0.9, 1}}};

// Multiplies each probability by an exponential variate to the power `noise`.
Distribution Jittered(const Distribution& row, double noise, simd::Random& random) {
  return row.Reweighted([&](const Distribution::Entry& entry) {
    return entry.probability * std::pow(-std::log(random.Uniform() + 0x1p-25), noise);
  });
}

Distribution WithStay(const Distribution& moves, State state, double stay) {
  return moves.Reweighted([&](const Distribution::Entry& entry) {
    if (entry.index != state) return entry.probability * (1 - std::max(stay, 0.0));
    return entry.probability + stay * (stay > 0 ? 1 - entry.probability : entry.probability);
  });
}

double Dot(const Distribution& left, const Distribution& right) {
  double sum = 0;
  for (const auto& [index, probability] : left.entries()) sum += probability * right[index];
  return sum;
}

// Moves a Gaussian's means by a share of its deviations, and the odds or rates of others by a
// factor.
void Jitter(formats::Density& density, State state, double noise, simd::Random& random) {
  const size_t columns = density.is_given() ? 0 : density.columns.size();
  for (size_t column = 0; column < columns; ++column) {
    double& mean = density.means[state * columns + column];
    const double step = noise * (2 * random.Real() - 1);
    if (density.type == formats::Density::Type::kGaussian) {
      mean += step * std::sqrt(density.Variance(state, column));
    } else if (density.type == formats::Density::Type::kPoisson) {
      mean *= std::exp(step / std::sqrt(1 + mean));
    } else {
      mean = mean / (mean + (1 - mean) * std::exp(step));
    }
  }
}

std::span<const double> RowOf(const std::vector<double>& cells, const HmmParameters& model,
                              State state) {
  const size_t length = cells.size() / model.states.size();
  return std::span(cells).subspan(state * length, length);
}

// What twins have in common. A state that emits one symbol can differ only in its transitions,
// which lead to other states than its twin's, and so are sorted.
std::vector<double> Signature(const HmmParameters& model, State state) {
  std::vector<double> signature;
  if (model.density) {
    if (model.density->is_given()) return {1.0 * state};
    for (const auto* cells : {&model.density->means, &model.density->variances})
      std::ranges::copy(RowOf(*cells, model, state), std::back_inserter(signature));
    return signature;
  }
  const auto emissions = model.emission[state].entries();
  if (emissions.size() == 1) {
    for (const auto& move : model.transition[state].entries())
      signature.push_back(move.probability);
    std::ranges::sort(signature);
  }
  for (const auto& [symbol, probability] : emissions) {
    signature.insert(signature.end(), {1.0 * symbol, probability});
  }
  return signature;
}

}  // namespace

HmmParameters FlatModel(const formats::Alphabet& symbols, const std::vector<uint64_t>& frequencies,
                        size_t states) {
  const Distribution even = std::vector(states, 1.0 / states);
  const Distribution counts = std::vector<double>(frequencies.begin(), frequencies.end());
  return {.states = formats::Alphabet::Numbers(states),
          .symbols = symbols,
          .start = even,
          .transition = std::vector(states, even),
          .emission = std::vector(symbols.size() > 0 ? states : 0, counts.Normalised())};
}

HmmParameters Perturbed(HmmParameters model, const std::vector<bool>& twins, uint64_t seed,
                        uint32_t start) {
  simd::Random random = simd::Random(seed).Fork(start);
  const Kind& kind = kKinds[start % kKinds.size()];
  for (State state = 0; state < twins.size(); ++state) {
    Distribution& moves = model.transition[state];
    moves = twins[state] ? WithStay(Jittered(moves, 1, random), state, kind.stay)
                         : Jittered(moves, kSlightNoise, random);
    const double noise = twins[state] ? kind.noise : kSlightNoise;
    if (model.density) {
      Jitter(*model.density, state, noise, random);
    } else {
      model.emission[state] = Jittered(model.emission[state], noise, random);
    }
  }
  return model;
}

std::vector<bool> FindTwins(const HmmParameters& initial, const HmmParameters& fitted,
                            double distance) {
  std::vector<bool> twins(initial.states.size());
  std::map<std::vector<double>, State> latest;  // The last state with each signature.
  const auto is_near = [&](double left, double right) {
    return std::abs(left - right) <= distance;
  };
  for (State state = 0; state < twins.size(); ++state) {
    const auto [found, is_new] = latest.try_emplace(Signature(initial, state), state);
    const State other = std::exchange(found->second, state);
    if (!is_new &&
        std::ranges::equal(Signature(fitted, state), Signature(fitted, other), is_near)) {
      twins[state] = twins[other] = true;
    }
  }
  return twins;
}

size_t CountSwaps(const HmmParameters& initial, const HmmParameters& fitted) {
  const auto likeness = [&](State was, State is) {
    if (!initial.density) return Dot(initial.emission[was], fitted.emission[is]);
    const std::span<const double> before = RowOf(initial.density->means, initial, was);
    return std::inner_product(before.begin(), before.end(),
                              RowOf(fitted.density.value().means, fitted, is).begin(), 0.0);
  };
  std::vector<double> own;
  size_t swaps = 0;
  for (State a = 0; a < initial.states.size(); ++a) {
    own.push_back(likeness(a, a));
    for (State b = 0; b < a; ++b)
      swaps += likeness(a, b) + likeness(b, a) > own[a] + own[b] ? 1 : 0;
  }
  return swaps;
}

}  // namespace latent::hmm
