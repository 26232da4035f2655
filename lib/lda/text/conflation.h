// Counts all the forms of a stem as one word.
#pragma once

#include "lib/data/context.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/lda/text/word_counts.h"

namespace latent::lda {

// A stem is spelt as the lexicon has it, or else as its commonest form. A stop word that was added
// to the language's list takes all its forms with it. The language's own are not stemmed, so "does"
// leaves "doe" alone.
WordCounts Conflate(const WordCounts& forms, const Lexicon& lexicon, data::Context& context);

}  // namespace latent::lda
