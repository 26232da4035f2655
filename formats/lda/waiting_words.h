// The words that are still too rare to be terms. Only their checksums are kept, so that a model
// does not spell out what --min-df has dropped.
#pragma once

#include <cstdint>
#include <vector>

namespace latent::formats {

struct WaitingWord {
  uint32_t key;
  uint32_t documents;
};

struct WaitingWords {
  uint32_t min_df = 0;             // The documents that make a word a term; 0 for the default.
  std::vector<WaitingWord> words;  // Those seen last come first.
};

}  // namespace latent::formats
