#include "lib/hmm/train/relocation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "lib/hmm/density/tile.h"

namespace latent::hmm {
namespace {

using formats::Density;

static_assert(Tile::kFrames % kRelocationWindows[0] == 0 &&
              Tile::kFrames % kRelocationWindows[1] == 0);

double VarianceOf(const Density& density, State state, size_t column) {
  const double mean = density.means[state * density.columns.size() + column];
  if (density.type == Density::Type::kGaussian) return density.Variance(state, column);
  return density.type == Density::Type::kPoisson ? mean : mean * (1 - mean);
}

// The first is the less visited. Their distance is Bhattacharyya's, as if they were normal, and is
// weighed by the rows that a merger would move.
std::pair<State, State> MostAlike(const Density& density, std::span<const double> visits) {
  const size_t columns = density.columns.size();
  std::pair<State, State> best(0, 1);
  double least = INFINITY;
  for (State a = 0; a < visits.size(); ++a) {
    for (State b = 0; b < a; ++b) {
      double distance = 0;
      for (size_t i = 0; i < columns; ++i) {
        const double first = VarianceOf(density, a, i);
        const double second = VarianceOf(density, b, i);
        const double gap = density.means[a * columns + i] - density.means[b * columns + i];
        distance += gap * gap / (first + second) / 4 +
                    std::log((first + second) / 2 / std::sqrt(first) / std::sqrt(second)) / 2;
      }
      distance *= std::min(visits[a], visits[b]);
      if (distance < least) best = visits[a] < visits[b] ? std::pair(a, b) : std::pair(b, a);
      least = std::min(least, distance);
    }
  }
  return best;
}

// The start of the window whose best state is least likely.
uint64_t WorstWindow(const DensityTables& tables, size_t window, const Observations& observations) {
  const uint64_t total = observations.sequences.frames();
  Tile tile;
  std::vector<Word> words;
  std::pair<double, uint64_t> worst(INFINITY, 0);
  for (uint64_t start = 0; start < total; start += tile.frames()) {
    tile.Load(tables,
              observations.Rows(start, std::min<uint64_t>(Tile::kFrames, total - start), words));
    tile.Evaluate(tables);
    for (size_t first = 0; first + window <= tile.frames(); first += window) {
      double best = -INFINITY;
      for (State state = 0; state < tables.states; ++state) {
        const double* const cells = tile.Cells(state) + first;
        best = std::max(best, std::accumulate(cells, cells + window, 0.0));
      }
      worst = std::min(worst, {best, start + first});
    }
  }
  return worst.second;
}

}  // namespace

formats::HmmParameters Relocated(formats::HmmParameters model, std::span<const double> visits,
                                 size_t window, const Observations& observations) {
  Density& density = model.density.value();
  const size_t states = model.states.size();
  const size_t columns = density.columns.size();
  const auto [freed, kept] = MostAlike(density, visits);
  std::vector<Word> words;
  const uint64_t start = WorstWindow(DensityTables(density, states), window, observations);
  const Frames rows = observations.Rows(
      start, std::min<uint64_t>(window, observations.sequences.frames() - start), words);
  for (size_t column = 0; column < columns; ++column) {
    // A little of the old mean keeps a rate above 0.
    double weight = 0.1;
    double sum = weight * density.means[kept * columns + column];
    for (size_t frame = 0; frame < rows.size(); ++frame) {
      if (std::isnan(rows.Value(frame, column))) continue;
      sum += rows.Value(frame, column);
      ++weight;
    }
    density.means[freed * columns + column] = sum / weight;
  }
  const size_t per_state = density.variances.size() / states;
  std::copy_n(density.variances.data() + kept * per_state, per_state,
              density.variances.data() + freed * per_state);

  // Every transition becomes likely enough for EM to find, and the freed state lasts.
  const double rare = 1.0 / observations.sequences.frames();
  for (State state = 0; state < states; ++state) {
    std::vector<double> moves = model.transition[state == freed ? kept : state].Dense();
    moves[kept] += std::exchange(moves[freed], state == freed ? window : 0);
    for (double& move : moves) move += rare;
    model.transition[state] = formats::Distribution(moves).Normalised();
  }
  model.start = std::vector(states, 1.0 / states);
  return model;
}

}  // namespace latent::hmm
