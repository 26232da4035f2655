// The whole job of making a corpus from text: counting its words, and choosing its terms.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "formats/lda/matrix_market.h"
#include "formats/lda/topic_model.h"
#include "lib/lda/text/word_counts.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

struct CorpusOptions {
  formats::TokenRules rules;
  bool tokenized = false;               // Of the rules, only min_length then counts.
  std::vector<std::string> stop_words;  // Files, "english" or "none". The default is English.
  uint64_t min_df = 0;                  // Documents; 0 chooses by the size of the corpus.
  // A share of the documents, or above 1 their number. 0 means 0.5 without a stop list, else 1.
  double max_df = 0;
  uint32_t max_terms = 100'000;  // Those in the most documents are kept.
};

// The result is the same at any thread count.
class TextCorpus {
 public:
  // Sends a line with each document's id to `ids`. Terms are numbered in the order of their bytes.
  // With a `model` to update, its rules and stop list hold, and all its words are the first terms:
  // the options then only choose among new words.
  TextCorpus(data::RecordReader& reader, const CorpusOptions& options,
             const formats::TopicModel* model, const formats::ByteSink& ids,
             const Workers& workers);

  const std::vector<std::string>& words() const { return words_; }

  void Write(const formats::ByteSink& matrix, const formats::ByteSink& dictionary) const;
  // This rank's partition of the documents.
  Corpus Partition() const;

 private:
  std::vector<uint32_t> FilterWords(const Lexicon& lexicon, const formats::TopicModel* model);
  void AddTerm(std::string_view word);

  CorpusOptions options_;
  Workers workers_;
  WordCounts counts_;
  formats::MatrixHeader header_;
  std::vector<std::string> words_;
  std::vector<uint64_t> frequencies_;
  std::vector<uint32_t> term_of_;  // For each counted word.
  bool may_empty_documents_;
};

}  // namespace latent::lda
