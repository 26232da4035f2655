#include "lib/hmm/model.h"

#include <algorithm>
#include <cmath>

#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

double ToScore(double probability) {
  return probability == 0 ? kImpossible : std::round(std::log(probability) * kScoreScale);
}

simd::AlignedArray<double> ImpossibleScores(size_t size) {
  simd::AlignedArray<double> scores(size);
  std::fill(scores.begin(), scores.end(), kImpossible);
  return scores;
}

// The largest cost that is not infinite.
double WorstCost(const simd::AlignedArray<double>& scores) {
  double worst = 0;
  for (const double score : scores) {
    if (score != kImpossible) worst = std::max(worst, -score);
  }
  return worst;
}

void SetEmissions(const formats::HmmParameters& parameters, Model& model) {
  model.emission = ImpossibleScores((parameters.symbols.size() + 2) * model.stride);
  std::fill_n(&model.emission[parameters.symbols.size() * model.stride], model.states, 0);
  for (State state = 0; state < model.states; ++state) {
    for (Symbol symbol = 0; symbol < parameters.symbols.size(); ++symbol) {
      model.emission[symbol * model.stride + state] = ToScore(parameters.emission[state][symbol]);
    }
  }
}

void SetTransitions(const formats::HmmParameters& parameters, Model& model) {
  model.from = simd::AlignedArray<double>(model.stride * model.stride);
  model.into = ImpossibleScores(model.states * model.stride);
  model.stay = ImpossibleScores(model.stride);
  model.best_exit = ImpossibleScores(model.stride);
  model.edges_into.resize(model.states);
  for (State from = 0; from < model.states; ++from) {
    for (State to = 0; to < model.states; ++to) {
      const double score = ToScore(parameters.transition[from][to]);
      model.from[from * model.stride + to] = score;
      if (score == kImpossible) continue;
      model.edges_into[to].push_back({from, static_cast<int64_t>(score)});
      if (from == to) {
        model.stay[from] = score;
      } else {
        model.into[to * model.stride + from] = score;
        model.best_exit[from] = std::max(model.best_exit[from], score);
      }
    }
  }
}

bool IsSparse(const Model& model) {
  constexpr size_t kCellsPerEdge = 16;  // The vector kernels do about so many in the same time.
  size_t edges = 0;
  for (const auto& list : model.edges_into) edges += list.size();
  return edges * kCellsPerEdge < model.states * model.states;
}

}  // namespace

Model::Model(const formats::HmmParameters& parameters)
    : states(parameters.states.size()),
      stride(states <= kFewStates ? states : simd::RoundUp(states, kRowMultiple)) {
  const double rows = 4.0 * stride + parameters.symbols.size();
  parallel::RequireMemory(rows * stride * sizeof(double), "the model");

  start = ImpossibleScores(stride);
  std::ranges::transform(parameters.start.Dense(), start.begin(), ToScore);
  SetEmissions(parameters, *this);
  SetTransitions(parameters, *this);
  is_sparse = IsSparse(*this);

  const double worst_step = std::max(WorstCost(start), WorstCost(from)) + WorstCost(emission);
  steps_between_shifts = static_cast<size_t>(kWidestGap / (worst_step + 1));
}

}  // namespace latent::hmm
