// The sizes of a corpus in whole tokens, from which a sampler plans its memory and its work.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lib/lda/corpus.h"

namespace latent::lda::gibbs {

// A weight that is not a whole number is a DataError in the file `name`.
void RequireWholeCounts(const Corpus& corpus, const std::string& name);

// Throws if a document or a term has more tokens than a count can hold.
struct CorpusStats {
  explicit CorpusStats(const Corpus& corpus);

  // Plans for tokens that Sampler::AddToTerms will bring.
  void AddOtherTokens(std::span<const double> of_each_term);

  uint64_t tokens = 0;
  uint32_t longest = 0;
  std::vector<uint32_t> lengths;      // The tokens of each document.
  std::vector<uint32_t> own_tokens;   // The corpus's tokens of each term.
  std::vector<uint32_t> term_totals;  // Each term's own tokens, and those added.
};

}  // namespace latent::lda::gibbs
