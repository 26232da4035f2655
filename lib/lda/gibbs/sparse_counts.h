// For many topics: each document and term lists only the topics that it has.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/gibbs/block.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/grid.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda::gibbs {

// Lists of unordered entries, each list with room for the most that it can hold. An entry is a
// count, shifted above a topic. Unused ones are `blank`: a count of zero, and no topic.
template <class Entry>
class SparseRows {
 public:
  static constexpr size_t kVector = 8;  // A list may be read, and has room, in multiples of this.

  static size_t Room(uint32_t tokens, uint32_t topics) {
    return 1 + simd::RoundUp(std::min(tokens, topics) + 1, kVector);
  }

  SparseRows(std::span<const uint32_t> tokens, uint32_t topics);

  int shift() const { return shift_; }
  Entry blank() const { return blank_; }

  // A list's size lies just before it, at index -1.
  Entry* operator[](size_t row) { return entries_.data() + starts_[row]; }
  void PrefetchStart(size_t row) const { __builtin_prefetch(&starts_[row]); }

  void Add(const Cell& change);
  void Sort(parallel::ThreadPool& pool);
  void Visit(const RowVisitor& visit, RowSlice rows) const;

 private:
  int shift_;
  Entry blank_;
  std::vector<size_t> starts_;
  simd::AlignedArray<Entry> entries_;
};

// The memory of the kernel's TermWeights, kept from block to block.
struct TermScratch {
  struct State {
    int64_t total;  // Only its change, if the totals lag.
    float inverse;  // The inverse of the smoothed total.
    int32_t count;  // The current term's count.
  };

  simd::AlignedArray<State> states;
  simd::AlignedArray<float> floats;
  simd::AlignedArray<Topic> topics;
};

class SparseCounts {
 public:
  static constexpr bool kOrderByTerm = true;
  using Scratch = std::array<TermScratch, 2>;  // For each walk.

  // Whether every count of a document fits into an entry.
  static bool CanHold(const CorpusStats& stats, uint32_t topics) {
    return std::bit_width(stats.longest + 1) + std::bit_width(topics) < 32;
  }
  static double BytesFor(const CorpusStats& stats, uint32_t topics);

  SparseCounts(const Grid& grid, const CorpusStats& stats, uint32_t topics)
      : documents(grid.lengths, topics), terms(stats.term_totals, topics) {}

  void AddToDocument(uint32_t document, Topic topic) { documents.Add({document, topic, 1}); }
  void AddToTerm(const Cell& change) { terms.Add(change); }
  void PrefetchTerm(const Cell& cell) { __builtin_prefetch(terms[cell.row]); }
  // A draw depends on the order of a list, and that order on all the draws before.
  void SortRows(parallel::ThreadPool& pool);

  void Sample(const Block& block, const Smoothing& smoothing, Scratch& scratch);

  void AddTermTo(size_t term, float* sums) {
    for (const int64_t entry : std::span(terms[term], terms[term][-1]))
      sums[entry & ((1 << terms.shift()) - 1)] += static_cast<float>(entry >> terms.shift());
  }
  void VisitDocuments(const RowVisitor& visit, RowSlice rows) const {
    documents.Visit(visit, rows);
  }
  void VisitTerms(const RowVisitor& visit, RowSlice rows) const { terms.Visit(visit, rows); }

  SparseRows<int32_t> documents;
  SparseRows<int64_t> terms;
};

}  // namespace latent::lda::gibbs
