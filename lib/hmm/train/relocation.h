// A move out of a local optimum. EM often spends several states on the common rows and none on rare
// ones, such as a short deletion in a genome, and no small step leads from there to a better fit.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/train/observations.h"

namespace latent::hmm {

inline constexpr std::array<size_t, 2> kRelocationWindows = {4, 24};

// Merges the two states that are most alike, and puts the one that is freed on the `window` rows
// that fit worst. The model has a density with means, and at least two states.
formats::HmmParameters Relocated(formats::HmmParameters model, std::span<const double> visits,
                                 size_t window, const Observations& observations);

}  // namespace latent::hmm
