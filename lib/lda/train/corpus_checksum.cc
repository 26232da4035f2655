#include "lib/lda/train/corpus_checksum.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>

#include "lib/simd/random.h"

namespace latent::lda {

// A checksum is the sum of the documents' hashes, each over the terms below some number. A model
// only ever appends terms, so one pass gives the checksum for every size that it has had.
void AddCorpusChecksum(std::vector<formats::CorpusChecksum>& seen, const Corpus& partition,
                       parallel::Ranks& ranks) {
  std::vector<uint64_t> below(partition.terms() + size_t{1});
  partition.ForEach([&](const Document& document) {
    uint64_t entries = 0;
    uint64_t hash = 0;
    for (const TermWeight& entry : document.terms) {
      entries += simd::Random(std::bit_cast<uint64_t>(entry)).Next();
      below[entry.term + 1] -= hash;
      hash = simd::Random(entries).Next();
      below[entry.term + 1] += hash;
    }
  });
  std::partial_sum(below.begin(), below.end(), below.begin());

  seen.push_back({partition.terms(), 0});
  std::vector<uint64_t> sums;
  sums.reserve(seen.size());
  for (const auto& corpus : seen) sums.push_back(below[std::min(corpus.terms, below.size() - 1)]);
  const std::vector<uint64_t> of_ranks = ranks.Join<uint64_t>(sums);
  for (size_t i = 0; i < seen.size(); ++i) {
    uint64_t sum = 0;
    for (size_t at = i; at < of_ranks.size(); at += seen.size()) sum += of_ranks[at];
    if (i + 1 < seen.size() && sum == seen[i].sum) {
      throw std::runtime_error(
          "the model has already been trained on these documents, and would count them twice");
    }
    if (i + 1 == seen.size()) seen[i].sum = sum;
  }
}

}  // namespace latent::lda
