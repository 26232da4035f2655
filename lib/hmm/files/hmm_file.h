// Loads a hidden Markov model from JSON, or from the file of Mahout or ChromHMM.
#pragma once

#include <string>
#include <string_view>

#include "formats/hmm/hmm_json.h"
#include "lib/io/input.h"

namespace latent::hmm {

formats::HmmParameters ParseHmm(std::string_view bytes);
formats::HmmParameters ReadHmm(io::Input& input);

// The context's memory limit bounds only the threads that unpack the file. A decoder refuses a
// model that took more than that to load.
formats::HmmParameters LoadHmm(const std::string& path, io::Context& context);

}  // namespace latent::hmm
