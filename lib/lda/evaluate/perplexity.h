// How well a model predicts held-out documents. Plain code in doubles: it is the yardstick.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/lda/evaluate/test_set.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

// Fits each document's mix to its shown tokens and scores the hidden ones. Only the model's topics
// count, not its priors or its trainer: the fit is 50 steps of EM with a prior worth five tokens,
// and a thousandth of each topic is made uniform so that no term is impossible.
double CompletionPerplexity(const formats::TopicModel& model, const TestSet& test,
                            parallel::ThreadPool& pool);

// What gensim's log_perplexity returns for these counts and priors: the variational bound of
// Hoffman, Blei and Bach (2010), in nats a token. The model must have priors.
double VariationalBound(const formats::TopicModel& model, const TestSet& test,
                        parallel::ThreadPool& pool);

}  // namespace latent::lda
