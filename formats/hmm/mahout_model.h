// The binary hidden Markov model of Apache Mahout. docs/formats.md gives its two layouts.
#pragma once

#include <string_view>

#include "formats/hmm/hmm_parameters.h"

namespace latent::formats {

// The file has no magic number, but opens with small flags in a big-endian field.
bool LooksLikeMahoutModel(std::string_view head);

// Nothing marks the layout, so it is the one that fits. If neither does, that is a FormatError.
HmmParameters ParseMahoutModel(std::string_view bytes);

}  // namespace latent::formats
