// The words that a corpus leaves out for saying nothing of a subject.
#pragma once

#include <string>

#include "formats/lda/token_rules.h"
#include "lib/data/word_table.h"

namespace latent::lda {

// `source` is "english", "none" or a file. A file is cut into words as documents are, so any
// separator will do; a line that opens with #, and whatever follows " |" or " # ", is a comment.
// Below a header such as "word,lexicon", only the first column counts. The words have their case
// folded.
data::WordTable ReadStopWords(const std::string& source, formats::TokenRules rules);

}  // namespace latent::lda
