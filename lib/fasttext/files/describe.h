// Describes the files of fastText models, for latent-info.
#pragma once

#include <optional>

#include "formats/description.h"
#include "lib/io/input.h"

namespace latent::fasttext {

// A model, a checkpoint, a receipt or word vectors. Any other input is only peeked at.
std::optional<formats::Description> Describe(io::Input& input);

}  // namespace latent::fasttext
