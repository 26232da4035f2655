// A classifier's gradients lie in the span of its output rows, so with few labels it makes no use
// of most dimensions. Descent is the same under any rotation, so rows that start in a subspace can
// be trained as a narrower model, and widened afterwards.
#pragma once

#include "lib/fasttext/model.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext::minibatch {

// The dimension of that model, or `dim` if there is little to gain.
size_t SubspaceDim(size_t dim, size_t labels);

// A model of `dim` dimensions that has the same scores as one from SubspaceDim.
Model Widened(const Model& narrow, size_t dim, parallel::ThreadPool& pool);

// Writes that model without holding it.
void WriteWidened(const Model& narrow, size_t dim, parallel::ThreadPool& pool,
                  const formats::ByteSink& sink);

}  // namespace latent::fasttext::minibatch
