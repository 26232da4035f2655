// Counts all the forms of a stem as one word.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/context.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/lda/text/word_counts.h"

namespace latent::lda {

// A stem is spelt as the lexicon has it, or else as its commonest form. Only content words are
// stemmed, so "does" does not join "doe".
class Conflation {
 public:
  Conflation(WordCounts forms, const Lexicon& lexicon, data::Context& context);

  WordCounts Recount(data::Context& context) const;

  // The other forms that count as these words, which are sorted.
  std::vector<std::string> OtherFormsOf(std::span<const std::string> words) const;

 private:
  WordCounts forms_;
  std::vector<uint32_t> stem_of_;       // For each form; kAbsent if it stays as it is.
  std::vector<std::string> spellings_;  // For each stem.
};

}  // namespace latent::lda
