// The whole job of evaluation: from models and held-out documents to one table.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "lib/data/file_format.h"
#include "lib/lda/evaluate/perplexity.h"
#include "lib/lda/files/bag_reader.h"

namespace latent::lda {

struct EvalOptions {
  uint32_t top = 20;  // The words of a topic that coherence and diversity look at.
  Split split = Split::kCorpus;
  bool per_topic = false;
  std::string test;       // Held-out documents, for perplexity. Empty for none.
  std::string reference;  // The documents in which coherence is counted; by default the same.
  data::FileFormat format = data::FileFormat::kTsv;  // Or kCsv.
};

// Writes a header, and a row for each model or topic. All models must have the same terms, but for
// words that were added by training on, which are left out and counted. `reading` says how both
// sets of documents are read, and has no paths.
void Evaluate(const std::vector<std::string>& model_paths, const BagInputs& reading,
              const EvalOptions& options, const formats::ByteSink& sink, data::Context& context);

}  // namespace latent::lda
