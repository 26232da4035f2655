// The sampler for CPUs. One seed gives one result at any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "lib/io/context.h"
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
// The plan that orders the tokens as a checkpoint does. A damaged order is a FormatError.
CpuPlan PlanOfCheckpoint(std::span<const TokenOrder> saved, const CorpusStats& stats,
                         uint32_t topics);

// Keeps the tokens in a temporary file if memory is short, and throws if even the rest would not
// fit. The pool must outlive it.
std::unique_ptr<Sampler> MakeCpuSampler(const Corpus& corpus, const CorpusStats& stats,
                                        uint32_t topics, CpuPlan plan, parallel::ThreadPool& pool,
                                        const io::Context& resources = {});

}  // namespace latent::lda::gibbs
