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

  // In an update, a term's counts are its row plus `added_scale` times its row of `added`.
  const float* added = nullptr;
  const uint32_t* added_row_of_term = nullptr;
  float added_scale = 0;

  // The term's counts, which may have to be put together in `spare`.
  const float* Row(size_t term, float* spare) const {
    const size_t size = RowSize(scale.topics);
    const float* row = rows + term * size;
    if (added == nullptr) return row;
    SumRows(scale.topics, row, added_scale, added + added_row_of_term[term] * size, spare);
    return spare;
  }

  void Prefetch(size_t term) const;
};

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
  // For TopicView::Row.
  float* Spare(size_t topics, size_t rows = 1);

 private:
  std::vector<DocTermEntry> entries_;
  simd::AlignedArray<float> scratch_;
  simd::AlignedArray<float> spare_;
  simd::AlignedArray<float> theta_;
};

}  // namespace latent::lda
