// Deals a corpus into minibatches, and lays them out both by document and by word.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/lda/variational/term_set.h"
#include "lib/simd/random.h"

namespace latent::lda {

inline constexpr size_t kItemsPerRun = 256;

// Lists that lie end to end, and their division into runs of about equal work. The division
// depends only on the lists, so sums over runs are the same at any thread count.
template <class Item>
struct Lists {
  std::vector<Item> items;
  std::vector<size_t> starts;      // List i is the items from starts[i] to starts[i + 1].
  std::vector<size_t> run_starts;  // Run r is the lists from run_starts[r] to run_starts[r + 1].

  size_t size() const { return starts.size() - 1; }
  size_t runs() const { return run_starts.size() - 1; }
  std::span<const Item> operator[](size_t i) const {
    return {items.data() + starts[i], items.data() + starts[i + 1]};
  }

  void DivideIntoRuns(size_t items_per_run = kItemsPerRun) {
    run_starts.assign(1, 0);
    for (size_t end = 1; end <= size(); ++end) {
      if (starts[end] - starts[run_starts.back()] >= items_per_run || end == size())
        run_starts.push_back(end);
    }
  }
};

struct Occurrence {
  uint32_t document;  // The number within the minibatch.
  float weight;
  size_t entry;  // The entry's place among the items of Minibatch::documents.
};

struct Minibatch {
  Lists<TermWeight> documents;
  std::vector<uint32_t> terms;    // Each term that occurs, in rising order.
  Lists<Occurrence> occurrences;  // A list for each term, in order of documents.
  simd::Random random{0};         // The minibatch's own stream.
};

// Lays out a minibatch by word, once it has its documents. The terms are cut into ranges, which
// threads can take at once, and the result does not depend on how many there are.
class WordIndexer {
 public:
  // The ranges have about equal shares of the totals.
  explicit WordIndexer(std::span<const double> term_totals, size_t ranges = 1);

  size_t ranges() const { return ranges_.size(); }
  void Start(Minibatch& batch) const {
    batch.occurrences.items.resize(batch.documents.items.size());
  }
  void IndexRange(size_t index, Minibatch& batch);
  void Finish(Minibatch& batch) const;

  // All of those.
  void Index(Minibatch& batch);

 private:
  struct Range {
    uint32_t first;
    uint32_t end;
    TermSet present;                                   // These two count from `first`.
    std::vector<size_t> cursors;                       // Each is zero between calls.
    std::vector<uint32_t> terms;                       // Those that occur,
    std::vector<size_t> starts;                        // and where their lists start.
    std::vector<std::span<const TermWeight>> entries;  // Of each document.
  };

  std::vector<Range> ranges_;
};

// Every pass takes the corpus's blocks in a new random order, so a corpus that is sorted by
// subject or date trains like a mixed one. A pass's minibatches differ in size by one at most.
class MinibatchDealer {
 public:
  MinibatchDealer(const Corpus& corpus, uint64_t batches_per_pass, simd::Random random);

  // Sets the documents and the stream. Passes follow each other without end.
  void Next(Minibatch& batch);

  // Goes on as if `batches` had been dealt. Call this before the first Next.
  void Skip(uint64_t batches);

 private:
  uint64_t TakeSize();
  const Document& NextDocument();
  void Shuffle();

  const Corpus& corpus_;
  uint64_t batches_per_pass_;
  simd::Random random_;
  simd::Random streams_;  // Forked for each minibatch.
  uint64_t dealt_ = 0;
  std::vector<uint32_t> block_order_;
  size_t next_block_;
  Corpus::Block block_;
  size_t next_document_ = 0;
};

}  // namespace latent::lda
