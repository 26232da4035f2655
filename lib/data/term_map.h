// Puts a corpus's columns into the terms of a model that was trained on another corpus.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/topic_model.h"
#include "lib/data/corpus.h"
#include "lib/data/matrix_reader.h"
#include "lib/data/observer.h"
#include "lib/data/word_table.h"

namespace latent::data {

// Finds a model's terms by their words.
class TermIndex {
 public:
  // An empty word is unknown, and is never found.
  explicit TermIndex(std::span<const std::string> words);

  // WordTable::kAbsent if there is no such term.
  uint32_t Find(std::string_view word) const {
    const uint32_t id = table_.Find(word);
    return id == WordTable::kAbsent ? id : terms_[id];
  }

 private:
  WordTable table_;
  std::vector<uint32_t> terms_;
};

// For a matrix that comes without words: a DataError if its header shows that its columns are not
// the model's terms, and a warning if they might not be.
void RequireSameTerms(const MatrixReader& matrix, const formats::TopicModel& model,
                      Observer& observer);

// A copy in which each column has the term that `index` finds for its word. Columns without one
// are dropped, as are the documents that this leaves empty.
Corpus Renumber(const Corpus& corpus, std::span<const std::string> column_words,
                const TermIndex& index, uint32_t terms);

}  // namespace latent::data
