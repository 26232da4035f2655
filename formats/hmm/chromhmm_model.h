// The model file of ChromHMM, such as model_10.txt.
#pragma once

#include <string_view>

#include "formats/hmm/hmm_parameters.h"

namespace latent::formats {

bool LooksLikeChromHmmModel(std::string_view head);

// The states have ChromHMM's names, such as E1. What is missing or amiss is a FormatError.
HmmParameters ParseChromHmmModel(std::string_view text);

}  // namespace latent::formats
