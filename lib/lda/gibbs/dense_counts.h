// For few topics: a count for every topic in each document and term, and a draw that weighs all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/lda/gibbs/block.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/grid.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda::gibbs {

// `Count` holds the length of the longest document, and `TermCount` the total of the commonest
// term.
template <class Count, class TermCount>
class DenseCounts {
 public:
  static constexpr bool kOrderByTerm = false;
  using Scratch = simd::AlignedArray<float>;

  static double BytesFor(const CorpusStats& stats, uint32_t topics) {
    return static_cast<double>(Stride(topics)) * sizeof(Count) * stats.lengths.size() +
           static_cast<double>(Stride(topics)) * sizeof(TermCount) * stats.term_totals.size();
  }

  DenseCounts(const Grid& grid, const CorpusStats& stats, uint32_t topics)
      : topics_(topics),
        term_places_(grid.term_places),
        documents_(grid.lengths.size() * Stride(topics)),
        terms_(stats.term_totals.size() * Stride(topics)) {}

  Count* Document(size_t document) { return &documents_[document * Stride(topics_)]; }
  TermCount* Term(size_t term) { return &terms_[term_places_[term] * Stride(topics_)]; }

  void AddToDocument(uint32_t document, Topic topic) { ++Document(document)[topic]; }
  void AddToTerm(const Cell& change) { Term(change.row)[change.topic] += change.count; }
  void PrefetchTerm(const Cell& cell) { __builtin_prefetch(Term(cell.row) + cell.topic); }
  void SortRows(parallel::ThreadPool& /*pool*/) {}

  void Sample(const Block& block, const Smoothing& smoothing, Scratch& scratch);

  void AddTermTo(size_t term, float* sums) {
    const TermCount* counts = Term(term);
    for (size_t k = 0, topics = topics_; k < topics; ++k) sums[k] += static_cast<float>(counts[k]);
  }
  void VisitDocuments(const RowVisitor& visit, RowSlice rows) const {
    VisitDenseRows<Count>(documents_, Stride(topics_), topics_, visit, rows);
  }
  void VisitTerms(const RowVisitor& visit, RowSlice rows) const {
    VisitDenseRows<TermCount>(terms_, Stride(topics_), topics_, visit, rows, term_places_);
  }

 private:
  // A row takes whole vectors.
  static size_t Stride(size_t topics) { return simd::RoundUp(topics, simd::kMaxFloatLanes); }

  uint32_t topics_;
  // Keeps one thread's rows from another's, which the CPU would otherwise fetch along with them.
  std::span<const uint32_t> term_places_;
  simd::AlignedArray<Count> documents_;
  simd::AlignedArray<TermCount> terms_;
};

using SmallCounts = DenseCounts<uint16_t, uint16_t>;
using MixedCounts = DenseCounts<uint16_t, int32_t>;
using LargeCounts = DenseCounts<int32_t, int32_t>;

}  // namespace latent::lda::gibbs
