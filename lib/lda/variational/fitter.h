// One thread's means of running the kernels on documents and words.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/lda/variational/kernels.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda {

// The topics and priors that documents are fitted to. It owns nothing.
struct TopicView {
  TopicScale scale;
  const float* rows;  // One for each term.
  const float* alpha;

  const float* Row(size_t term) const { return rows + term * RowSize(scale.topics); }
};

// Asks for a row that is about to be used, which is seldom in this core's cache.
void Prefetch(const float* row, size_t topics);

class alignas(64) Fitter {
 public:
  // FitDocument, into the row `mix`. The result lives until the next call.
  std::span<const DocTermEntry> Fit(const TopicView& view, FitLimits limits,
                                    std::span<const TermWeight> terms, float* mix);

  std::span<DocTermEntry> Pairings(size_t count);
  float* Scratch(size_t topics, size_t pairings);

 private:
  std::vector<DocTermEntry> pairings_;
  simd::AlignedArray<float> scratch_;
};

}  // namespace latent::lda
