// Loads a hidden Markov model from JSON, or from Mahout's binary file.
#pragma once

#include <optional>
#include <string>

#include "formats/hmm/hmm_json.h"

namespace latent::hmm {

// `max_memory` bounds only the threads that unpack the file. A decoder's MemoryBudget refuses a
// model that took more than that to load.
formats::HmmParameters LoadHmm(const std::string& path, std::optional<size_t> max_memory = {});

}  // namespace latent::hmm
