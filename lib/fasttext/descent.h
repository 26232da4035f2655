// The epochs: every thread cycles through the examples while the learning rate falls to zero.
#pragma once

#include <cstdint>

#include "lib/data/observer.h"
#include "lib/fasttext/examples.h"
#include "lib/fasttext/learner.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {

struct Schedule {
  double initial_rate;
  int64_t total_tokens;        // Epochs times the tokens of the text.
  int64_t rate_update_tokens;  // A thread reports its progress after more than this many.
  int32_t seed;
};

// Returns the mean loss near the end, or NaN if no example taught anything.
double Descend(const Network& network, const Examples& examples, const Schedule& schedule,
               parallel::ThreadPool& pool, data::Observer& observer);

}  // namespace latent::fasttext
