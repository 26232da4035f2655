// A discrete hidden Markov model as JSON that a person can write. docs/sequences.md describes it.
#pragma once

#include <string_view>
#include <vector>

#include "formats/alphabet.h"

namespace latent::formats {

// Plain probabilities. `start` and every row sum to 1.
struct HmmParameters {
  Alphabet states;
  Alphabet symbols;
  std::vector<double> start;
  std::vector<std::vector<double>> transition;  // [from][to]
  std::vector<std::vector<double>> emission;    // [state][symbol]
};

// Rescales rows that sum to nearly 1. Anything else that is amiss is a FormatError.
HmmParameters ParseHmmJson(std::string_view text);

}  // namespace latent::formats
