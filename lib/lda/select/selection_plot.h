// A picture of how the scores change with the number of topics.
#pragma once

#include <span>
#include <string>

#include "lib/lda/select/selection.h"

namespace latent::lda {

// SVG, with a panel for each score. A dashed line marks the preferred number.
std::string SelectionPlot(std::span<const Candidate> candidates);

}  // namespace latent::lda
