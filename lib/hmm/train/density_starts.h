// The models that Baum-Welch starts from, for measurements.
//
// A start clusters a sample of the frames, and gives each state a cluster. The starts take turns:
// k-means on the frames, with states that last or that alternate; k-means on the level and spread
// of windows, which finds regimes whose values overlap; and the cells round some random frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/train/observations.h"

namespace latent::hmm {

class DensityStarts {
 public:
  // The observations outlive this.
  DensityStarts(const Observations& observations, size_t states, bool is_full);

  // With `pools`, every state has the variances of all the data.
  formats::HmmParameters Draw(uint64_t seed, uint32_t start, bool pools) const;

 private:
  std::vector<double> Standardised() const;
  formats::Density Fit(const std::vector<State>& clusters, bool pools) const;

  const Observations& observations_;
  size_t states_;
  size_t columns_;
  bool is_full_;
  std::vector<double> sample_;  // Stretches from all over the frames.
};

// Adds zeros off the diagonals, or keeps only the diagonals.
void SetFull(formats::Density& density, bool is_full);

}  // namespace latent::hmm
