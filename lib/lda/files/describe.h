// Describes the files of topic models, for latent-info.
#pragma once

#include <optional>

#include "formats/description.h"
#include "lib/io/input.h"

namespace latent::lda {

// A model, a checkpoint, a matrix or a dictionary. Any other input is only peeked at.
std::optional<formats::Description> Describe(io::Input& input);

}  // namespace latent::lda
