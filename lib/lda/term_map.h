// Puts a corpus's columns into the terms of a model that was trained on another corpus.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/word_table.h"
#include "lib/lda/corpus.h"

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

  bool Has(std::string_view word) const { return Find(word) != data::WordTable::kAbsent; }

 private:
  data::WordTable table_;
  std::vector<uint32_t> terms_;
};

// A copy in which each column has the term that `index` finds for its word. Columns without one
// are dropped, as are the documents that this leaves empty.
Corpus Renumber(const Corpus& corpus, std::span<const std::string> column_words,
                const TermIndex& index, uint32_t terms);

}  // namespace latent::lda
