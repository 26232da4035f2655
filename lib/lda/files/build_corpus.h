// The whole job of making a corpus: from text to a matrix, its dictionary and its document ids.
#pragma once

#include <cstdint>
#include <string>

#include "formats/bytes.h"
#include "formats/lda/token_rules.h"
#include "lib/data/observer.h"
#include "lib/lda/files/document_text.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

struct CorpusOptions {
  formats::TokenRules rules;
  std::string stop_words = "english";  // See ReadStopWords.
  uint64_t min_df = 0;                 // Documents; 0 chooses by the size of the corpus.
  double max_df = 0.5;                 // A share of the documents, or above 1 their number.
  uint32_t max_terms = 100'000;        // Those in the most documents are kept.
};

struct CorpusSinks {
  formats::ByteSink matrix;
  formats::ByteSink dictionary;
  formats::ByteSink ids;
};

// Terms are numbered in the order of their bytes. The result is the same at any thread count.
void BuildCorpus(const TextInputs& inputs, const CorpusOptions& options, const CorpusSinks& sinks,
                 parallel::ThreadPool& pool, data::Observer& observer);

}  // namespace latent::lda
