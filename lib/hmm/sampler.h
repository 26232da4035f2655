// Draws sequences from a model.
#pragma once

#include <cstdint>

#include "formats/hmm/hmm_parameters.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/observer.h"
#include "lib/hmm/files/write_sample.h"

namespace latent::hmm {

struct SampleOptions {
  uint64_t count = 1;
  uint64_t length = 100;
  uint64_t seed = 0;
  int threads = 1;
};

// Writes the sequences "sample:1", "sample:2" and so on, and their true states if `states` is not
// null, but does not Finish the writers. A higher count or length only adds to what a lower gives.
void SampleSequences(const formats::HmmParameters& model, const SampleOptions& options,
                     formats::SampleWriter& writer, formats::SequenceWriter* states,
                     data::Observer& observer);

}  // namespace latent::hmm
