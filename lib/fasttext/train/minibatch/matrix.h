// A matrix while it is trained, whose rows have another width than in the model.
#pragma once

#include <span>

#include "lib/fasttext/row_kernels.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext::minibatch {

// The dimension, padded with zeros to whole cache lines.
size_t PaddedWidth(size_t dim);

// A classifier's gradients lie in the span of its output rows, so with few labels it makes no use
// of most dimensions. Descent is the same under any rotation, so rows that start in a subspace can
// be trained as their coordinates in it. Returns its size, or else the PaddedWidth.
size_t SubspaceWidth(size_t dim, size_t labels);

// Gives the rows a random start in as many of their floats as are not padding.
void Randomize(MutableRows matrix, size_t rows, size_t dim, uint64_t seed,
               parallel::ThreadPool& pool);

// Turns the rows, in place, into rows of `dim` floats. There must be room for those.
void Unpack(MutableRows matrix, size_t rows, size_t dim, parallel::ThreadPool& pool);

}  // namespace latent::fasttext::minibatch
