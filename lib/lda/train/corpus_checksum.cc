#include "lib/lda/train/corpus_checksum.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <unordered_set>
#include <vector>

#include "lib/simd/random.h"

namespace latent::lda {
namespace {

// A checksum is the sum of these hashes. A model only ever appends terms, so the terms below the
// number that it once had are the document as it saw it then.
uint64_t HashOf(const Document& document, uint64_t terms) {
  uint64_t entries = 0;
  for (const TermWeight& entry : document.terms) {
    if (entry.term < terms) entries += simd::Random(std::bit_cast<uint64_t>(entry)).Next();
  }
  return entries == 0 ? 0 : simd::Random(entries).Next();
}

uint64_t SumOverRanks(uint64_t sum, parallel::Ranks& ranks) {
  const std::vector<uint64_t> sums = ranks.Join<uint64_t>({&sum, 1});
  return std::reduce(sums.begin(), sums.end());
}

// The running sums of a corpus's hashes, as a model of so many terms saw it.
class RunningSums {
 public:
  RunningSums(const Corpus& partition, uint64_t terms) {
    partition.ForEach(
        [&](const Document& document) { sums_.push_back(sums_.back() + HashOf(document, terms)); });
    reached_.insert(sums_.begin(), sums_.end());
  }

  // Whether all the documents, or several consecutive ones, add up to the checksum. A single one
  // may well come twice in the news.
  Overlap With(uint64_t checksum, parallel::Ranks& ranks) const {
    const auto ends_run = [&](uint64_t before, uint64_t sum) {
      return sum != before && sum - before != checksum && reached_.contains(sum - checksum);
    };
    const bool has_run = std::ranges::adjacent_find(sums_, ends_run) != sums_.end();
    if (SumOverRanks(sums_.back(), ranks) == checksum) return Overlap::kAll;
    return ranks.SumOf(has_run ? 1 : 0) > 0 ? Overlap::kSome : Overlap::kNone;
  }

 private:
  std::vector<uint64_t> sums_ = {0};
  std::unordered_set<uint64_t> reached_;
};

}  // namespace

formats::CorpusChecksum ChecksumOf(const Corpus& partition, parallel::ThreadPool& pool,
                                   parallel::Ranks& ranks) {
  std::atomic<uint64_t> sum = 0;
  partition.ForEachInSlices(4 * pool.size(), pool, [&](size_t, uint64_t, const Document& document) {
    sum.fetch_add(HashOf(document, partition.terms()), std::memory_order_relaxed);
  });
  return {partition.terms(), SumOverRanks(sum, ranks)};
}

Overlap FindOverlap(std::span<const formats::CorpusChecksum> seen, const Corpus& partition,
                    parallel::Ranks& ranks) {
  Overlap most = Overlap::kNone;
  for (size_t run = 0; run < seen.size();) {
    const uint64_t terms = seen[run].terms;
    const RunningSums sums(partition, terms);
    for (; run < seen.size() && seen[run].terms == terms; ++run)
      most = std::max(most, sums.With(seen[run].sum, ranks));
  }
  return most;
}

}  // namespace latent::lda
