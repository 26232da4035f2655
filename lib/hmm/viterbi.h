// Finds the most probable states of a stream of sequences, in parallel across them and within each.
#pragma once

#include "formats/hmm_parameters.h"
#include "formats/sequence.h"
#include "lib/data/observer.h"
#include "lib/data/sequence_reader.h"
#include "lib/hmm/decoding.h"

namespace latent::hmm {

// Writes an optimal path for each sequence, in order, but does not Finish the writer. Where paths
// tie, the lowest state wins, deciding from the last symbol backwards. A sequence that no path can
// produce is a DataError, unless it is skipped. docs/methods.md explains the method.
void DecodeSequences(const formats::HmmParameters& parameters, data::SequenceReader& reader,
                     formats::SequenceWriter& writer, const DecodeOptions& options,
                     data::Observer& observer);

}  // namespace latent::hmm
