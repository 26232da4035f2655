// Turns a text into a bag of a model's terms.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/lda/topic_model.h"
#include "formats/lda/word_splitter.h"
#include "lib/lda/corpus.h"
#include "lib/lda/term_map.h"

namespace latent::lda {

// Those of its corpus. If that recorded none, any word that the model has is found.
inline formats::TokenRules TokenRulesOf(const formats::TopicModel& model) {
  return model.token_rules.value_or(formats::TokenRules{.min_length = 1});
}

// Each thread has its own. The index outlives it.
class TermCounter {
 public:
  TermCounter(const TermIndex& index, const formats::TokenRules& rules)
      : index_(index), tokeniser_(rules) {}

  // Distinct and in rising order. Words that the index lacks are left out.
  std::vector<TermWeight> Count(std::string_view text);

 private:
  const TermIndex& index_;
  formats::WordSplitter tokeniser_;
  std::vector<uint32_t> tokens_;
};

}  // namespace latent::lda
