// Writes random sequences and their true states, in the forms that the hmm- tools read.
#pragma once

#include "formats/bytes.h"
#include "lib/data/file_format.h"
#include "lib/hmm/sample/sampler.h"

namespace latent::hmm {

// `format` is kText, kBinary for chunks, kFasta, or kTsv for tagged text. For measurements it is
// kCsv or kTsv, or for one sequence kText or kNumPy. What it cannot hold is an OptionError. If
// `states_sink` is not empty, it gets the states as text.
void WriteSample(const formats::HmmParameters& model, const SampleOptions& options,
                 data::FileFormat format, const formats::ByteSink& sink,
                 const formats::ByteSink& states_sink, data::Context& context);

}  // namespace latent::hmm
