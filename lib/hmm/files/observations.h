// Reads the sequences that a model is trained on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "lib/data/observer.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/hmm/train/observations.h"

namespace latent::hmm {

// Reads with a model's `symbols`, or if that is null, with those that occur: numbers in their
// order, and other names in that of their bytes. Input without a symbol is a DataError.
Observations ReadObservations(const std::vector<std::string>& paths, SequenceOptions options,
                              const formats::Alphabet* symbols, const std::string& temp_dir,
                              data::Observer& observer);

}  // namespace latent::hmm
