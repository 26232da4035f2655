// The sequences that a model is trained on, read once and kept.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "lib/data/observer.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/hmm/sequence_store.h"

namespace latent::hmm {

struct Observations {
  formats::Alphabet symbols;
  std::vector<uint64_t> frequencies;  // Of each symbol.
  SequenceStore sequences;
};

// Reads with a model's `symbols`, or if that is null, with those that occur: numbers in their
// order, and other names in that of their bytes. Input without a symbol is a DataError.
Observations ReadObservations(const std::vector<std::string>& paths, SequenceOptions options,
                              const formats::Alphabet* symbols, const std::string& temp_dir,
                              data::Observer& observer);

}  // namespace latent::hmm
