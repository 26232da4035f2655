// A hidden Markov model as JSON that a person can write. docs/formats.md describes it.
#pragma once

#include <string_view>

#include "formats/bytes.h"
#include "formats/hmm/hmm_parameters.h"

namespace latent::formats {

// Throws a FormatError unless a model can open with `head`, so that no more need be read.
void RequireJsonOpening(std::string_view head);

// Rescales rows that sum to nearly 1. Anything else that is amiss is a FormatError.
HmmParameters ParseHmmJson(std::string_view text);

// Parsing the result gives the same doubles. A matrix that is mostly zeros takes the sparse form.
// A name that is not UTF-8 is a FormatError, because JSON cannot hold it.
void WriteHmmJson(const HmmParameters& model, const ByteSink& sink);

// The HexChecksum of that JSON, by which a later model names its parent.
std::string FileChecksum(const HmmParameters& model);

}  // namespace latent::formats
