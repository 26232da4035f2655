// Finds the most probable states of a stream of sequences, in parallel across them and within each.
#pragma once

#include "formats/hmm/hmm_parameters.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/observer.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/files/sequence_reader.h"

namespace latent::hmm {

// Writes an optimal path for each sequence, in order, but does not Finish the writer. Where paths
// tie, the lowest state wins, deciding from the last symbol backwards. A sequence that no path can
// produce is a DataError, unless it is skipped. docs/methods.md explains the method.
void DecodeSequences(const formats::HmmParameters& parameters, SequenceReader& reader,
                     formats::SequenceWriter& writer, const DecodeOptions& options,
                     data::Observer& observer);

}  // namespace latent::hmm
