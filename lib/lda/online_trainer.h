// Online collapsed variational Bayes (Foulds, Boyles, DuBois, Smyth and Welling, 2013).
//
// An update fits a minibatch's documents in parallel, and then updates its words in parallel. Each
// word sums its own occurrences in order, so the model does not depend on the number of threads.
#pragma once

#include "formats/topic_model.h"
#include "lib/data/corpus.h"
#include "lib/data/observer.h"
#include "lib/lda/options.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

// The model has no words. `corpus` has at least one document. If `base` is given, the
// corpus's tokens are added to its counts: it has the same topics, and the corpus's first terms.
formats::TopicModel TrainOnline(const data::Corpus& corpus, const TrainOptions& options,
                                parallel::ThreadPool& pool, data::Observer& observer,
                                const formats::TopicModel* base = nullptr);

}  // namespace latent::lda
