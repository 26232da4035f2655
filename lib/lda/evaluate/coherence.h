// Whether the top words of each topic go together, judged by the documents that hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

// The scores are means over pairs of words and then over topics, with gensim's formulas. A word
// that no document holds is left out and counted; if that leaves no pair, there is no score.
struct Coherence {
  std::optional<double> npmi;   // From -1 to 1.
  std::optional<double> umass;  // At most 0.
  double diversity = 0;         // The fraction of all top words that are distinct.
  size_t missing_words = 0;
};

// `top_terms` has a list for each topic, the likeliest term first.
Coherence MeasureCoherence(const std::vector<std::vector<uint32_t>>& top_terms,
                           const Corpus& reference, parallel::ThreadPool& pool);

}  // namespace latent::lda
