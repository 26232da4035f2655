// Finds groups of terms that occur together, with next to no chance in it: the leading singular
// vectors of the corpus, rotated so that each has few large entries (Rohe and Zeng, 2023).
#pragma once

#include <cstdint>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/parallel/thread_pool.h"
#include "lib/simd/random.h"

namespace latent::lda {

// For each term, a row of its weights in the groups. None is negative, and a corpus with too few
// distinct documents leaves some groups empty. Every term must be in use.
std::vector<float> VarimaxLoadings(const Corpus& corpus, uint32_t groups, simd::Random random,
                                   parallel::ThreadPool& pool);

}  // namespace latent::lda
