// Recognises documents that a model has already been trained on.
#pragma once

#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/lda/corpus.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// Adds to `seen` the checksum of this corpus, of which each rank has a partition. Throws if the
// corpus is or holds one of those seen: in any order, and whatever words the model has gained
// since.
void AddCorpusChecksum(std::vector<formats::CorpusChecksum>& seen, const Corpus& partition,
                       parallel::Ranks& ranks);

}  // namespace latent::lda
