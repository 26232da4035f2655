// Whether the top words of each topic go together, judged by the documents that hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lib/lda/evaluate/term_sequences.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

// These follow gensim's formulas. A word that no document holds is left out; if that leaves no pair
// of words, there are no scores.
struct CoherenceScores {
  double c_v = 0;    // Of Röder, Both and Hinneburg (2015), in windows of 110 terms. At most 1.
  double npmi = 0;   // In whole documents, from -1 to 1.
  double umass = 0;  // Likewise, and at most 0.
};

struct Coherence {
  std::vector<std::optional<CoherenceScores>> of_topics;
  std::optional<CoherenceScores> mean;
  double diversity = 0;  // The fraction of all top words that are distinct.
  size_t missing_words = 0;
};

// `top_terms` has a list for each topic, the likeliest term first.
Coherence MeasureCoherence(const std::vector<std::vector<uint32_t>>& top_terms,
                           const TermSequences& reference, parallel::ThreadPool& pool);

}  // namespace latent::lda
