// The perplexity that training watches: that of a fixed sample of its own documents.
#pragma once

#include "lib/lda/corpus.h"
#include "lib/lda/variational/fitter.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// Each token is predicted from a theta that was fitted without it. That is leave-one-out in a
// document of up to eight terms; a longer one gives up a token of every eighth term at once.
double SamplePerplexity(const Corpus& partition, const TopicView& view, parallel::Ranks& ranks);

}  // namespace latent::lda
