// The sampler for a GPU. Its warps race, so two runs give different, equally good, models.
#pragma once

#include <cstdint>
#include <memory>

#include "lib/lda/corpus.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/gpu/device.h"
#include "lib/lda/gibbs/sampler.h"
#include "lib/lda/options.h"

namespace latent::lda::gibbs {

struct GpuPlan {
  bool dense;  // The dense draw takes at most kMaxDenseGpuTopics.
  // Whether a term's tokens follow each other, so that its row is read once for many of them.
  // Otherwise a document's do.
  bool order_by_term;
  GpuSplit split;
  uint32_t tokens_per_warp = 1024;  // At most one token in this many is ever in flight.
};

GpuPlan PlanForGpu(uint32_t topics, GpuSplit split);

// Throws, saying what the sampler would need, if it does not fit on the device or in memory.
std::unique_ptr<Sampler> MakeGpuSampler(const Corpus& corpus, const CorpusStats& stats,
                                        uint32_t topics, GpuPlan plan,
                                        std::unique_ptr<Device> device, parallel::ThreadPool& pool);

}  // namespace latent::lda::gibbs
