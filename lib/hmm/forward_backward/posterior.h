// Finds the most probable state at each symbol of a stream of sequences, and how probable it is.
#pragma once

#include "formats/hmm/hmm_parameters.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/observer.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/files/sequence_reader.h"

namespace latent::hmm {

// As DecodeSequences, but each state is chosen on its own, so together they need not be a possible
// path, and they have no path score. Nothing of a sequence is written before its end has been read.
void DecodePosteriors(const formats::HmmParameters& parameters, SequenceReader& reader,
                      formats::SequenceWriter& writer, const DecodeOptions& options,
                      data::Observer& observer);

}  // namespace latent::hmm
