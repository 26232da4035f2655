// Recognises documents that a model has already been trained on.
#pragma once

#include <span>

#include "formats/lda/topic_model.h"
#include "lib/lda/corpus.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// The checksum of a corpus of which each rank has a partition.
formats::CorpusChecksum ChecksumOf(const Corpus& partition, parallel::ThreadPool& pool,
                                   parallel::Ranks& ranks);

enum class Overlap { kNone, kSome, kAll };

// Whether the corpus is one of those seen, or holds one: in any order, and whatever words the model
// has gained since. The corpus is read once for each size that the model has had.
Overlap FindOverlap(std::span<const formats::CorpusChecksum> seen, const Corpus& partition,
                    parallel::Ranks& ranks);

}  // namespace latent::lda
