// Numbers the states of a new model by what they are, and not by where a start happened to put
// them.
#pragma once

#include <span>

#include "formats/hmm/hmm_parameters.h"

namespace latent::hmm {

// Measurements go by the first column's mean, and marks by how many are expected, lowest first.
// Symbols go by the states' `visits`, most first. The names stay in their places.
void OrderStates(formats::HmmParameters& model, std::span<const double> visits);

}  // namespace latent::hmm
