// Loads a hidden Markov model from JSON, or from Mahout's binary file.
#pragma once

#include <optional>
#include <string>

#include "formats/hmm/hmm_json.h"

namespace latent::hmm {

// It is refused before it would take the resident size of the process past `max_memory`.
formats::HmmParameters LoadHmm(const std::string& path, std::optional<size_t> max_memory = {});

}  // namespace latent::hmm
