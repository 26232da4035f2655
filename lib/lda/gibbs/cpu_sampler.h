// The sampler for CPUs. One seed gives one result at any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "lib/lda/corpus.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/sampler.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda::gibbs {

struct CpuPlan {
  bool sparse;
  size_t parts;  // The Grid's parts. With one, the totals never lag.
};

// Picks the faster kind of counts for this corpus.
CpuPlan PlanForCpu(const CorpusStats& stats, uint32_t topics);

// Throws if the sampler would not fit in memory. The pool must outlive it.
std::unique_ptr<Sampler> MakeCpuSampler(const Corpus& corpus, const CorpusStats& stats,
                                        uint32_t topics, CpuPlan plan, parallel::ThreadPool& pool);

}  // namespace latent::lda::gibbs
