// Viterbi decoding as the textbooks have it, on the same rounded scores.
#pragma once

#include <cmath>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/scores.h"
#include "tests/lib/hmm/random_model.h"

namespace latent::hmm {

using Path = std::vector<State>;

inline WideScore ScoreOf(double probability) {
  return probability == 0 ? kWideImpossible : std::llround(std::log(probability) * kScoreScale);
}

inline WideScore Plus(WideScore a, WideScore b) {
  return a == kWideImpossible || b == kWideImpossible ? kWideImpossible : a + b;
}

// The textbook algorithm with back-pointers, in one pass and without shifts.
struct Reference {
  Reference(const formats::HmmParameters& model, const Symbols& symbols) {
    const size_t states = model.states.size();
    std::vector<Scores> into(states);
    for (const formats::Distribution& row : model.transition) {
      for (State to = 0; to < states; ++to) into[to].push_back(ScoreOf(row[to]));
    }
    std::vector<Path> predecessors;
    Scores arrivals(states);
    for (const Symbol symbol : symbols) {
      Scores row(states);
      Path& best = predecessors.emplace_back(states);
      for (State to = 0; to < states; ++to) {
        for (State from = 0; from < states; ++from) {
          arrivals[from] =
              rows.empty() ? ScoreOf(model.start[to]) : Plus(rows.back()[from], into[to][from]);
        }
        best[to] = BestState(arrivals);
        row[to] = Plus(arrivals[best[to]],
                       symbol == model.symbols.size() ? 0 : ScoreOf(model.emission[to][symbol]));
      }
      if (row[BestState(row)] == kWideImpossible) return;
      rows.push_back(row);
    }
    path.assign(symbols.size(), rows.empty() ? 0 : BestState(rows.back()));
    for (size_t i = path.size(); i > 1; --i) path[i - 2] = predecessors[i - 1][path[i - 1]];
  }

  std::vector<Scores> rows;  // For as many symbols as are possible.
  Path path;                 // If they all are.
};

}  // namespace latent::hmm
