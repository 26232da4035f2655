// Sums over paths in two plain ways, which share nothing with the code under test.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "tests/lib/hmm/random_model.h"

namespace latent::hmm {

using Matrix = std::vector<std::vector<double>>;

inline double Emission(const formats::HmmParameters& model, State state, Symbol symbol) {
  return symbol == model.symbols.size() ? 1 : model.emission[state][symbol];
}

// The answers for one sequence.
struct Truth {
  Truth(const formats::HmmParameters& model, size_t length)
      : posteriors(length, std::vector<double>(model.states.size())),
        moves(model.states.size(), std::vector<double>(model.states.size())) {}

  double likelihood = 0;
  Matrix posteriors;  // [position][state]
  Matrix moves;       // [from][to]: how many are expected.
};

inline double LogSum(const std::vector<double>& terms) {
  const double top = std::ranges::max(terms);
  if (top == -INFINITY) return top;
  double sum = 0;
  for (const double term : terms) sum += std::exp(term - top);
  return top + std::log(sum);
}

inline Truth BruteForce(const formats::HmmParameters& model, const Symbols& symbols) {
  const size_t states = model.states.size();
  std::vector<std::vector<State>> paths;
  std::vector<double> scores;
  for (size_t code = 0; code < std::pow(states, symbols.size()); ++code) {
    std::vector<State>& path = paths.emplace_back();
    double& score = scores.emplace_back();
    for (size_t t = 0, rest = code; t < symbols.size(); ++t, rest /= states) {
      score += std::log((t == 0 ? model.start : model.transition[path.back()])[rest % states]);
      score += std::log(Emission(model, path.emplace_back(rest % states), symbols[t]));
    }
  }
  Truth truth(model, symbols.size());
  truth.likelihood = LogSum(scores);
  for (size_t i = 0; i < paths.size(); ++i) {
    const double share = std::exp(scores[i] - truth.likelihood);
    for (size_t t = 0; t < symbols.size(); ++t) {
      truth.posteriors[t][paths[i][t]] += share;
      if (t > 0) truth.moves[paths[i][t - 1]][paths[i][t]] += share;
    }
  }
  return truth;
}

// The textbook algorithm in logarithms. Each row is shifted, so that they keep their precision.
inline Truth Textbook(const formats::HmmParameters& model, const Symbols& symbols) {
  const size_t states = model.states.size();
  Truth truth(model, symbols.size());
  Matrix moves = truth.moves;
  for (size_t i = 0; i < states * states; ++i) {
    moves[i / states][i % states] = std::log(model.transition[i / states][i % states]);
  }
  Matrix forward = truth.posteriors;
  std::vector<double> shifts;
  std::vector<double> terms(states);
  for (size_t t = 0; t < symbols.size(); ++t) {
    for (State to = 0; to < states; ++to) {
      for (State i = 0; t > 0 && i < states; ++i) terms[i] = forward[t - 1][i] + moves[i][to];
      forward[t][to] = (t == 0 ? std::log(model.start[to]) : LogSum(terms)) +
                       std::log(Emission(model, to, symbols[t]));
    }
    truth.likelihood += shifts.emplace_back(LogSum(forward[t]));
    for (double& score : forward[t]) score -= shifts[t];
  }
  std::vector<double> backward(states);
  for (size_t t = symbols.size(); t-- > 0;) {
    std::vector<double> arrival(states);
    for (State i = 0; i < states; ++i) {
      truth.posteriors[t][i] = std::exp(forward[t][i] + backward[i]);
      arrival[i] = backward[i] + std::log(Emission(model, i, symbols[t])) - shifts[t];
    }
    for (State from = 0; t > 0 && from < states; ++from) {
      for (State to = 0; to < states; ++to) {
        terms[to] = moves[from][to] + arrival[to];
        truth.moves[from][to] += std::exp(forward[t - 1][from] + terms[to]);
      }
      backward[from] = LogSum(terms);
    }
  }
  return truth;
}

}  // namespace latent::hmm
