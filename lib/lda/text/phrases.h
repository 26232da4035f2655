// Finds the pairs of words that stand together far more often than chance would have them.
#pragma once

#include <string>
#include <vector>

#include "lib/data/context.h"
#include "lib/lda/text/text_blocks.h"
#include "lib/lda/text/tokenizer.h"

namespace latent::lda {

// A phrase is two content words that meet at least five times, with at least this normalised
// pointwise mutual information (Bouma, 2009). Of a large corpus, an even sample is counted. The
// result is sorted, and has a space between the words. The lexicon has no phrases yet.
std::vector<std::string> FindPhrases(const TextBlocks& texts, const Lexicon& lexicon,
                                     double min_npmi, data::Context& context);

}  // namespace latent::lda
