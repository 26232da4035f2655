// How well a model predicts held-out documents. Plain code in doubles: it is the yardstick.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/lda/corpus.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

// What seeds the coins of a test document.
enum class Split {
  kCorpus,    // Its place in the corpus.
  kDocument,  // Its terms, so that its neighbours do not count.
};

// Tosses a coin to show or hide each token, so the weights must be whole. Fits each document's
// theta to its shown tokens, and scores the hidden ones; throws if there are none. Only the model's
// topics count, not its priors or its trainer: the fit is 50 steps of EM with a prior worth five
// tokens, and a thousandth of each topic is made uniform so that no term is impossible.
double CompletionPerplexity(const formats::TopicModel& model, const Corpus& test, Split split,
                            parallel::ThreadPool& pool);

// What gensim's log_perplexity returns for these counts and priors: the variational bound of
// Hoffman, Blei and Bach (2010), in nats a token. The model must have priors.
double VariationalBound(const formats::TopicModel& model, const Corpus& test,
                        parallel::ThreadPool& pool);

}  // namespace latent::lda
