// The sequences that a model is trained on, read once and kept.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "lib/hmm/sequence_store.h"

namespace latent::hmm {

struct Observations {
  formats::Alphabet symbols;
  std::vector<uint64_t> frequencies;  // Of each symbol.
  SequenceStore sequences;
};

}  // namespace latent::hmm
