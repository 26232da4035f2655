// The words of a corpus's terms, by which they are matched to those of a model.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/matrix_header.h"
#include "formats/string_table.h"
#include "lib/lda/corpus.h"

namespace latent::lda {

inline constexpr uint32_t kAbsent = formats::StringTable::kAbsent;

// One rank's documents, and what is known of their terms.
struct NamedCorpus {
  Corpus corpus;
  std::vector<std::string> words;  // None, or one for each term.
  formats::MatrixHeader header;    // How the words were chosen.
  bool tokenized = false;          // Whether the caller says that they stood between spaces.
};

// Finds a model's terms by their words.
class TermIndex {
 public:
  // An empty word is unknown, and is never found.
  explicit TermIndex(std::span<const std::string> words);

  // kAbsent if there is no such term.
  uint32_t Find(std::string_view word) const {
    const uint32_t id = table_.Find(word);
    return id == kAbsent ? id : terms_[id];
  }

  bool Has(std::string_view word) const { return Find(word) != kAbsent; }

 private:
  formats::StringTable table_;
  std::vector<uint32_t> terms_;
};

// A copy in which each column has the term that `index` finds for its word. Columns without one
// are dropped, as are the documents that this leaves empty.
Corpus Renumber(const Corpus& corpus, std::span<const std::string> column_words,
                const TermIndex& index, uint32_t terms, const std::string& temp_dir);

}  // namespace latent::lda
