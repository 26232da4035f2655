// Describes a model's states, and what they make of some sequences.
#pragma once

#include <string>

#include "formats/hmm/hmm_parameters.h"
#include "lib/data/file_format.h"
#include "lib/hmm/files/decoded_series.h"

namespace latent::hmm {

// `format` is kText, kJson or kHtml. The shares and runs are those of any `series`, and otherwise
// what the model expects.
std::string Summarise(const formats::HmmParameters& model, const std::string& title,
                      const DecodedSeries* series, data::FileFormat format);

}  // namespace latent::hmm
