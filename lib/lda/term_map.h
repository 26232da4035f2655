// Puts a corpus's columns into the terms of a model that was trained on another corpus.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/data/observer.h"
#include "lib/data/word_table.h"
#include "lib/lda/corpus.h"
#include "lib/lda/files/matrix_reader.h"

namespace latent::lda {

// Finds a model's terms by their words.
class TermIndex {
 public:
  // An empty word is unknown, and is never found.
  explicit TermIndex(std::span<const std::string> words);

  // WordTable::kAbsent if there is no such term.
  uint32_t Find(std::string_view word) const {
    const uint32_t id = table_.Find(word);
    return id == data::WordTable::kAbsent ? id : terms_[id];
  }

 private:
  data::WordTable table_;
  std::vector<uint32_t> terms_;
};

// For a matrix that comes without words: a DataError if its header shows that its columns are not
// the model's terms, and a warning if they might not be.
void RequireSameTerms(const MatrixReader& matrix, const formats::TopicModel& model,
                      data::Observer& observer);

// A copy in which each column has the term that `index` finds for its word. Columns without one
// are dropped, as are the documents that this leaves empty.
Corpus Renumber(const Corpus& corpus, std::span<const std::string> column_words,
                const TermIndex& index, uint32_t terms);

}  // namespace latent::lda
