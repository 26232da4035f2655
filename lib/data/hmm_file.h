// Loads a hidden Markov model from JSON, or from Mahout's binary file.
#pragma once

#include <string>

#include "formats/hmm_json.h"

namespace latent::data {

formats::HmmParameters LoadHmm(const std::string& path);

}  // namespace latent::data
