// One thread's buffers for running the kernels on documents and words.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/lda/variational/kernels.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda {

// The topics and priors that documents are fitted to. A view owns nothing.
struct TopicView {
  TopicScale scale;
  const float* rows;  // A row for each term.
  const float* alpha;

  const float* Row(size_t term) const { return rows + term * RowSize(scale.topics); }
};

// Asks for a row that is about to be used, which is seldom in this core's cache.
void Prefetch(const float* row, size_t topics);

class alignas(64) Fitter {
 public:
  // Runs the E-step into the row `gamma`. The result lives until the next call.
  std::span<const DocTermEntry> Fit(const TopicView& view, FitLimits limits,
                                    std::span<const TermWeight> terms, float* gamma);

  // The document's share of each topic: gamma, scaled to sum to 1. It lives until the next call.
  std::span<const float> FitTheta(const TopicView& view, FitLimits limits,
                                  std::span<const TermWeight> terms);

  std::span<DocTermEntry> Entries(size_t count);
  float* Scratch(size_t topics, size_t entries);

 private:
  std::vector<DocTermEntry> entries_;
  simd::AlignedArray<float> scratch_;
  simd::AlignedArray<float> theta_;
};

}  // namespace latent::lda
