// Estimates a model whose states are tags and whose symbols are words, from tagged text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "formats/hmm/hmm_parameters.h"

namespace latent::hmm {

// Words and tags are numbered in the order of their first appearance, and kept in NFC.
struct TagCounts {
  struct Use {
    uint32_t tag;
    uint64_t count;
  };

  // Counts the next word of the sentence. Too many tags are a FormatError for line 1.
  void Add(std::string_view word, std::string_view tag);
  void EndSentence() { previous.reset(); }

  formats::Alphabet words;
  formats::Alphabet tags;
  std::vector<std::vector<Use>> uses;          // [word]
  std::vector<uint64_t> totals;                // [tag]
  std::vector<uint64_t> openings;              // [tag]: how many sentences it opens.
  std::vector<std::vector<uint64_t>> follows;  // [tag][next tag]
  uint64_t tokens = 0;
  uint64_t sentences = 0;
  std::optional<uint32_t> previous;  // The last tag, inside a sentence.
};

// Counts without a word are a JobError. Any tag can follow any other. Besides the words, the
// symbols include the classes of formats/hmm/word_class.h, so that the model can tag any sentence.
formats::HmmParameters TrainTagger(const TagCounts& counts);

}  // namespace latent::hmm
