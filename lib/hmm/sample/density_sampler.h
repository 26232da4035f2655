// Draws measurements from a Density.
#pragma once

#include <vector>

#include "lib/hmm/density/density_tables.h"
#include "lib/hmm/states.h"
#include "lib/simd/random.h"

namespace latent::hmm {

// Appends a value for each column. The tables are not of given likelihoods. Only one thread may
// draw at a time, since the standard library's Poisson sampler writes to a global.
void DrawFrame(const DensityTables& tables, State state, simd::Random random,
               std::vector<double>& values);

}  // namespace latent::hmm
