#include "lib/hmm/viterbi/score_tables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/hmm/frames.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

using formats::Distribution;
using formats::HmmParameters;

simd::AlignedArray<double> ImpossibleScores(size_t size) {
  simd::AlignedArray<double> scores(size);
  std::fill(scores.begin(), scores.end(), kImpossible);
  return scores;
}

size_t CountEdges(const HmmParameters& parameters) {
  size_t edges = 0;
  for (const Distribution& row : parameters.transition) edges += row.entries().size();
  return edges;
}

// At worst an edge takes as long as eight cells of a whole row.
bool IsSparse(size_t states, size_t edges) { return edges * 8 <= states * states; }

int64_t WorstCost(const std::vector<Distribution>& rows) {
  double least = 1;
  for (const Distribution& row : rows) {
    for (const Distribution::Entry& entry : row.entries())
      least = std::min(least, entry.probability);
  }
  return static_cast<int64_t>(-ToScore(least));
}

void SetEmissions(const HmmParameters& parameters, ScoreTables& model) {
  model.emission = ImpossibleScores((model.unknown_symbol + size_t{1}) * model.stride);
  for (State state = 0; state < model.states; ++state) {
    for (const auto& [symbol, probability] : parameters.emission[state].entries()) {
      model.emission[symbol * model.stride + state] = ToScore(probability);
    }
    model.emission[parameters.symbols.size() * model.stride + state] = 0;
  }
}

void SetEdges(const HmmParameters& parameters, ScoreTables& model) {
  model.first_edge.resize(model.states + 1);
  for (const Distribution& row : parameters.transition) {
    for (const Distribution::Entry& entry : row.entries()) ++model.first_edge[entry.index];
  }
  // Each list is filled from its end, which leaves first_edge at its start.
  std::partial_sum(model.first_edge.begin(), model.first_edge.end(), model.first_edge.begin());
  model.edges.resize(model.first_edge.back());
  for (State from = model.states; from-- > 0;) {
    for (const auto& [to, probability] : parameters.transition[from].entries()) {
      model.edges[--model.first_edge[to]] = {from, static_cast<int64_t>(ToScore(probability))};
    }
  }
}

void SetRows(ScoreTables& model) {
  model.from = simd::AlignedArray<double>(model.stride * model.stride);
  for (State from = 0; from < model.states; ++from) {
    std::fill_n(&model.from[from * model.stride], model.states, kImpossible);
  }
  model.into = ImpossibleScores(model.states * model.stride);
  model.stay = ImpossibleScores(model.stride);
  model.best_exit = ImpossibleScores(model.stride);
  for (State to = 0; to < model.states; ++to) {
    for (const ScoreTables::Edge& edge : model.EdgesInto(to)) {
      const auto score = static_cast<double>(edge.score);
      model.from[edge.from * model.stride + to] = score;
      if (edge.from == to) {
        model.stay[to] = score;
      } else {
        model.into[to * model.stride + edge.from] = score;
        model.best_exit[edge.from] = std::max(model.best_exit[edge.from], score);
      }
    }
  }
}

void SetPoorExits(ScoreTables& model) {
  const auto rank = static_cast<ptrdiff_t>(std::sqrt(model.states - 1));
  for (State from = 0; from < model.states; ++from) {
    std::vector<double> row(model.From(from), model.From(from) + model.states);
    std::ranges::nth_element(row, row.begin() + rank);
    model.poor_exit.push_back(row[rank]);
  }
}

}  // namespace

ScoreTables::ScoreTables(const HmmParameters& parameters)
    : states(parameters.states.size()),
      stride(RowLength(states)),
      unknown_symbol(parameters.symbols.size() + 1),
      worst_step(std::max(WorstCost({parameters.start}), WorstCost(parameters.transition)) +
                 WorstCost(parameters.emission) + 1),
      start(ImpossibleScores(stride)) {
  parallel::RequireMemory(static_cast<double>(BytesNeeded(parameters)), "the model");
  std::ranges::transform(parameters.start.Dense(), start.begin(), ToScore);
  SetEdges(parameters, *this);
  if (parameters.density) {
    density = std::make_unique<DensityTables>(*parameters.density, states);
    width = density->columns * kWordsPerValue;
    if (edges.size() == states * states)
      floor = -2 * (static_cast<double>(WorstCost(parameters.transition)) / kScoreScale + 1);
  } else {
    SetEmissions(parameters, *this);
    if (states <= kMaxLaneStates) lanes.emplace(*this);
  }
  if (IsSparse(states, edges.size())) {
    bands.emplace(*this);
  } else {
    SetRows(*this);
    SetPoorExits(*this);
  }
}

size_t ScoreTables::BytesNeeded(const HmmParameters& parameters) {
  const size_t states = parameters.states.size();
  const size_t edges = CountEdges(parameters);
  const size_t row = (RowLength(states) + 2) * sizeof(double);
  const size_t emissions = (parameters.symbols.size() + 3) * row;
  return (parameters.density ? DensityTables::BytesNeeded(*parameters.density) : 0) +
         emissions * (states <= kMaxLaneStates ? 2 : 1) + 6 * row + edges * sizeof(Edge) +
         (IsSparse(states, edges) ? edges * Bands::kMaxBytesPerEdge : 2 * RowLength(states) * row);
}

}  // namespace latent::hmm
