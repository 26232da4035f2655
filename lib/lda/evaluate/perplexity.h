// How well a model predicts held-out documents. Plain code in doubles: it is the yardstick.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/data/context.h"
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

// The variational bound of Hoffman, Blei and Bach (2010), in nats.
struct Bound {
  // What gensim's log_perplexity returns for these counts and priors.
  double per_token() const { return (documents + topics) / tokens; }

  double documents;
  double topics;  // The part that does not depend on the documents.
  double tokens;
};

// The model must have priors.
Bound VariationalBound(const formats::TopicModel& model, const Corpus& test,
                       data::Context& context);

}  // namespace latent::lda
