// The whole job of evaluation: from models and held-out documents to one table.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/lda/evaluate/perplexity.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/files/score_table.h"

namespace latent::lda {

struct EvalOptions {
  uint32_t top = 20;  // The words of a topic that coherence and diversity look at.
  Split split = Split::kCorpus;
  bool per_topic = false;
  std::string test;       // Held-out documents, for perplexity and drift. Empty for none.
  std::string reference;  // The documents in which coherence is counted; by default the same.
};

// A row for each model or topic, which opens with the model's name. Perplexity and the bound are
// over the words that all the models have. `reading` says how both sets of documents are read, and
// has no paths.
ScoreTable Evaluate(const std::vector<std::string>& model_paths, const BagInputs& reading,
                    const EvalOptions& options, data::Context& context);

}  // namespace latent::lda
