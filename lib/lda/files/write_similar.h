// Finds the documents whose topics are most like those of another.
#pragma once

#include <string>
#include <vector>

#include "formats/bytes.h"
#include "formats/lda/topic_model.h"
#include "lib/data/file_format.h"
#include "lib/lda/files/bag_reader.h"

namespace latent::lda {

// With neither ids nor texts, every document is a query.
struct SimilarOptions {
  std::vector<std::string> ids;
  std::vector<std::string> texts;
  size_t top = 10;
  data::FileFormat format = data::FileFormat::kTsv;  // Or kCsv.
};

// Writes a header, and for each query its nearest documents by Hellinger distance. A document
// without a known word is like none. Memory follows documents times topics.
void WriteSimilar(const formats::TopicModel& model, const BagInputs& inputs,
                  const SimilarOptions& options, const formats::ByteSink& sink,
                  data::Context& context);

}  // namespace latent::lda
