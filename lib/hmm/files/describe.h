// Describes the files of hidden Markov models, for latent-info.
#pragma once

#include <optional>

#include "formats/description.h"
#include "lib/io/input.h"

namespace latent::hmm {

// A model or a chunk file. Any other input is only peeked at.
std::optional<formats::Description> Describe(io::Input& input);

}  // namespace latent::hmm
