// Finds the most probable states of a stream of sequences, in parallel across them and within each.
#pragma once

#include <cstddef>
#include <functional>

#include "formats/chunk_file.h"
#include "formats/sequence.h"
#include "lib/data/observer.h"
#include "lib/data/sequence_reader.h"
#include "lib/hmm/model.h"

namespace latent::hmm {

// None of these changes the result.
struct ViterbiOptions {
  int threads = 1;
  size_t chunk_size = formats::kDefaultChunkSize;  // The most symbols that are decoded at a time.
  std::function<void()> flush = [] {};             // Called when the writer has all that is ready.
};

// Writes an optimal path for each sequence, in order, but does not Finish the writer. Where paths
// tie, the lowest state wins, deciding from the last symbol backwards. A sequence that no path can
// produce is a DataError.
void DecodeSequences(const Model& model, data::SequenceReader& reader,
                     formats::SequenceWriter& writer, const ViterbiOptions& options,
                     data::Observer& observer);

}  // namespace latent::hmm
