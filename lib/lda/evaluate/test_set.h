// Held-out documents, with their tokens dealt into a shown and a hidden half.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

// What decides whether a token is shown.
enum class Split {
  kCorpus,    // One stream of coins, that of NumPy's RandomState(0).binomial(counts, 0.5).
  kDocument,  // That stream, seeded by each document's terms, so that its neighbours do not count.
};

struct TestDocument {
  std::span<const TermWeight> terms;
  std::span<const TermWeight> shown;  // The same terms, with weights from 0 to theirs.
};

class TestSet {
 public:
  // Documents without a known word are left out. Weights must be whole numbers.
  TestSet(BagReader& documents, uint32_t terms, Split split);

  const Corpus& corpus() const { return all_; }
  double tokens() const { return tokens_; }
  double hidden_tokens() const { return hidden_tokens_; }

  // Scores the documents in parallel, and sums in their order.
  double Sum(parallel::ThreadPool& pool,
             const std::function<double(const TestDocument&)>& score) const;

 private:
  Corpus all_;
  Corpus shown_;
  double tokens_ = 0;
  double hidden_tokens_ = 0;
};

}  // namespace latent::lda
