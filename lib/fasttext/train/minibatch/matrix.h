// A matrix while it is trained, whose rows have another width than in the model.
#pragma once

#include <span>

#include "lib/fasttext/row_kernels.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext::minibatch {

// The dimension, padded with zeros to whole cache lines.
size_t PaddedWidth(size_t dim);

// Gives the rows a random start in as many of their floats as are not padding, as for a model of
// `dim`.
void Randomize(MutableRows matrix, size_t rows, size_t dim, uint64_t seed,
               parallel::ThreadPool& pool);

// Closes up the rows, in place, to their first `dim` floats.
void DropPadding(MutableRows matrix, size_t rows, size_t dim, parallel::ThreadPool& pool);

}  // namespace latent::fasttext::minibatch
