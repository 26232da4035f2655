// The models that Baum-Welch starts from, for measurements.
//
// A start clusters a sample of the frames, and gives each state a cluster. The starts take turns:
// k-means on the frames, with states that last or that alternate; k-means on the level and spread
// of windows, which finds regimes whose values overlap; and the cells round some random frames.
#pragma once

#include <cstddef>
#include <cstdint>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/train/observations.h"

namespace latent::hmm {

// With `pools`, every state has the variances of all the data.
formats::HmmParameters DrawDensityStart(const Observations& observations, size_t states,
                                        bool is_full, bool pools, uint64_t seed, uint32_t start);

// Widens the first state of a Gaussian, if it must, so that no outlier is impossible.
void ReachAllRows(const Observations& observations, formats::HmmParameters& model);

// Adds zeros off the diagonals, or keeps only the diagonals.
void SetFull(formats::Density& density, bool is_full);

}  // namespace latent::hmm
