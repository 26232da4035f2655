// Seeded models of the shapes that trouble decoders, and sequences drawn from them.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/states.h"

namespace latent::hmm {

using Symbols = std::vector<Symbol>;

enum class Shape {
  kDense,
  kSticky,
  kTied,         // Every weight is 0, 1 or 2.
  kExtreme,      // Weights go down to 1e-300.
  kIdentity,     // Paths never meet, and the gaps between them outgrow a double.
  kLeftToRight,  // The same, with choices on the way.
  kPeriodic,     // Even and odd states take turns.
  kRing,         // Two edges a state, with ties: sparse once there are enough states.
  kScattered,    // Three edges a state, that lie in no band.
};

inline constexpr Shape kShapes[] = {Shape::kDense,    Shape::kSticky,   Shape::kTied,
                                    Shape::kExtreme,  Shape::kIdentity, Shape::kLeftToRight,
                                    Shape::kPeriodic, Shape::kRing,     Shape::kScattered};

inline double RandomWeight(Shape shape, std::mt19937& random) {
  const double uniform = std::uniform_real_distribution(0.01, 1.0)(random);
  if (shape == Shape::kTied) return random() % 3;
  if (shape == Shape::kRing) return 1 + random() % 2;
  const bool can_be_tiny =
      shape == Shape::kExtreme || shape == Shape::kIdentity || shape == Shape::kLeftToRight;
  return can_be_tiny && random() % 3 == 0 ? std::pow(10, -300 * uniform) : uniform;
}

inline double TransitionFactor(Shape shape, size_t from, size_t to, size_t states) {
  switch (shape) {
    case Shape::kSticky:
      return from == to ? 1000.0 * states : 1;
    case Shape::kIdentity:
      return from == to;
    case Shape::kLeftToRight:
      return from <= to;
    case Shape::kPeriodic:
      return from % 2 != to % 2;
    case Shape::kRing:
      return to == from || to == (from + 1) % states;
    case Shape::kScattered:
      return to == (from + 1) % states || to == 5 * from % states || to == from * from % states;
    default:
      return 1;
  }
}

inline formats::HmmParameters RandomModel(Shape shape, size_t states, size_t symbols,
                                          std::mt19937& random) {
  const auto make_row = [&](size_t size, const auto& factor) {
    std::vector<double> row(size);
    for (size_t i = 0; i < size; ++i) row[i] = RandomWeight(shape, random) * factor(i);
    if (*std::max_element(row.begin(), row.end()) == 0) row[0] = 1;
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& weight : row) weight /= sum;
    return row;
  };
  const auto any = [](size_t) { return 1.0; };
  formats::HmmParameters model{.states = formats::Alphabet::Numbers(states),
                               .symbols = formats::Alphabet::Numbers(symbols),
                               .start = make_row(states, any)};
  for (size_t from = 0; from < states; ++from) {
    const auto factor = [&](size_t to) { return TransitionFactor(shape, from, to, states); };
    model.transition.emplace_back(make_row(states, factor));
    model.emission.emplace_back(make_row(symbols, any));
  }
  return model;
}

inline Symbols Sample(const formats::HmmParameters& model, size_t length, std::mt19937& random) {
  const auto draw = [&](const formats::Distribution& distribution) {
    const std::vector<double> row = distribution.Dense();
    return std::discrete_distribution<uint32_t>(row.begin(), row.end())(random);
  };
  Symbols symbols(length);
  State state = draw(model.start);
  for (Symbol& symbol : symbols) {
    symbol = draw(model.emission[state]);
    state = draw(model.transition[state]);
  }
  return symbols;
}

// Symbols that the model may find very unlikely, or impossible.
inline Symbols Arbitrary(const formats::HmmParameters& model, size_t length, std::mt19937& random) {
  Symbols symbols(length);
  for (Symbol& symbol : symbols) symbol = random() % model.symbols.size();
  return symbols;
}

// In these two, some symbols are the missing one.
inline Symbols SampleWithGaps(const formats::HmmParameters& model, size_t length,
                              std::mt19937& random) {
  Symbols symbols = Sample(model, length, random);
  for (Symbol& symbol : symbols) symbol = random() % 10 == 0 ? model.symbols.size() : symbol;
  return symbols;
}

inline Symbols ArbitraryWithGaps(const formats::HmmParameters& model, size_t length,
                                 std::mt19937& random) {
  Symbols symbols(length);
  for (Symbol& symbol : symbols) symbol = random() % (model.symbols.size() + 1);
  return symbols;
}

}  // namespace latent::hmm
