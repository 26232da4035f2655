// Turns a tile's log-likelihoods into the rows that Viterbi and forward-backward read.
//
// A density may be far above 1 or far below. So each frame is first divided by a whole power, of e
// or of 2, that leaves its best state just under 1. Whole powers add up without rounding.
#pragma once

#include <algorithm>
#include <cstddef>

#include "lib/hmm/density/tile.h"

namespace latent::hmm {

struct Scaling {
  void Add(const Scaling& other) {
    exponent += other.exponent;
    lowest = std::min(lowest, other.lowest);
  }

  double exponent = 0;  // Those powers, summed over the frames.
  double lowest = 0;    // The least scaled logarithm of a state that is possible.
};

// Both overwrite the cells, and write the first `states` of a row for each padded frame.

// Writes the scores of scores.h. One below `floor`, a natural logarithm, is raised to that.
Scaling WriteScores(Tile& tile, size_t states, double floor, size_t stride, double* rows);

// Writes probabilities, but zero for any below 2^cut. The logarithms are to base 2.
Scaling WriteProbabilities(Tile& tile, size_t states, double cut, size_t stride, double* rows);

}  // namespace latent::hmm
