// For few topics: a count for every topic in each document and term, and a draw that weighs all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/lda/gibbs/block.h"
#include "lib/lda/gibbs/census.h"
#include "lib/lda/gibbs/grid.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda::gibbs {

// `Count` holds the length of the longest document.
template <class Count>
class DenseCounts {
 public:
  // Each draw waits for the one before it in its block, so a thread takes turns among several.
  static constexpr size_t kBlocksAtOnce = 4;
  static constexpr bool kOrderByTerm = false;
  using Scratch = simd::AlignedArray<float>;

  static double BytesFor(const Census& census, uint32_t topics) {
    return static_cast<double>(DocumentStride(topics)) * sizeof(Count) * census.lengths.size() +
           static_cast<double>(TermStride(topics)) * sizeof(int32_t) * census.term_totals.size();
  }

  DenseCounts(const Grid& grid, const Census& census, uint32_t topics)
      : topics_(topics),
        documents_(grid.lengths.size() * DocumentStride(topics)),
        terms_(census.term_totals.size() * TermStride(topics)) {}

  Count* Document(size_t document) { return &documents_[document * DocumentStride(topics_)]; }
  int32_t* Term(size_t term) { return &terms_[term * TermStride(topics_)]; }

  void AddToDocument(uint32_t document, Topic topic) { ++Document(document)[topic]; }
  void AddToTerm(const Cell& change) { Term(change.row)[change.topic] += change.count; }
  void PrefetchTerm(const Cell& cell) { __builtin_prefetch(Term(cell.row) + cell.topic); }
  void SortRows(parallel::ThreadPool& /*pool*/) {}

  // Blocks of one round. The result does not depend on how they are grouped into calls.
  void Sample(std::span<Block> blocks, const Smoothing& smoothing, Scratch& scratch);

  void VisitDocuments(const RowVisitor& visit) const {
    VisitDenseRows<Count>(documents_, DocumentStride(topics_), topics_, visit);
  }
  void VisitTerms(const RowVisitor& visit) const {
    VisitDenseRows<int32_t>(terms_, TermStride(topics_), topics_, visit);
  }

 private:
  // Whole vectors; and for terms whole cache lines, since neighbours belong to different threads.
  static size_t DocumentStride(size_t topics) { return simd::RoundUp(topics, 8); }
  static size_t TermStride(size_t topics) { return simd::RoundUp(topics, 16); }

  uint32_t topics_;
  simd::AlignedArray<Count> documents_;
  simd::AlignedArray<int32_t> terms_;
};

}  // namespace latent::lda::gibbs
