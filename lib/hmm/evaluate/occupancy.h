// How much of the time a chain spends in each state, and how long it stays.
#pragma once

#include <vector>

#include "formats/hmm/hmm_parameters.h"

namespace latent::hmm {

struct Occupancy {
  double share;
  double mean_run;
};

// In the long run from the model's start. A state that is never left has an infinite run, and in a
// model of over 2,048 states the shares are NaN.
std::vector<Occupancy> ExpectedOccupancy(const formats::HmmParameters& model);

}  // namespace latent::hmm
