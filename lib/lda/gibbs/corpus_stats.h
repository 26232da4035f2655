// The sizes of a corpus in whole tokens, from which a sampler plans its memory and its work.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/corpus.h"

namespace latent::lda::gibbs {

// Throws a FormatError for a weight that is not whole, or for more tokens than a count can hold.
struct CorpusStats {
  CorpusStats(const Corpus& corpus, parallel::ThreadPool& pool);

  // Plans for tokens that Sampler::AddToTerms will bring.
  void AddOtherTokens(std::span<const double> of_each_term);

  uint64_t tokens = 0;
  uint32_t longest = 0;
  std::vector<uint32_t> lengths;      // The tokens of each document.
  std::vector<uint32_t> own_tokens;   // The corpus's tokens of each term.
  std::vector<uint32_t> term_totals;  // Each term's own tokens, and those added.
};

// Throws what making the stats would, and costs nothing if that is nothing.
void RequireCounts(const Corpus& corpus, parallel::ThreadPool& pool);

}  // namespace latent::lda::gibbs
