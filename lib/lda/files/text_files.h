// Counts the words of documents that are in files.
#pragma once

#include <string>
#include <vector>

#include "lib/data/record_reader.h"
#include "lib/lda/text/text_corpus.h"

namespace latent::lda {

struct TextInputs {
  data::RecordInputs records;
  std::vector<std::string> stop_words;  // Files, "english" or "none".
  CorpusOptions options;
  const formats::TopicModel* like = nullptr;  // A model whose choices are the defaults.
};

// The options, with the entries of those files.
CorpusOptions WithStopWords(const TextInputs& inputs, io::Context& context);

// `reader` reads the inputs' records. Sends a line with each document's id to `ids`, and returns
// the corpus with its terms chosen. `base` is the model to update, or null. The texts are left in
// any `spool`.
TextCorpus CountText(data::RecordReader& reader, const TextInputs& inputs,
                     const formats::TopicModel* base, const formats::ByteSink& ids,
                     data::Context& context, io::BlockSpool* spool = nullptr);

}  // namespace latent::lda
