#include "lib/lda/train/corpus_checksum.h"

#include <bit>
#include <numeric>
#include <unordered_set>

#include "formats/remedy.h"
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

// Whether all the documents, or several consecutive ones, add up to the checksum. A single one may
// well come twice in the news.
bool Holds(const Corpus& partition, formats::CorpusChecksum checksum, parallel::Ranks& ranks) {
  std::unordered_set<uint64_t> earlier_sums;
  uint64_t sum = 0;
  bool has_run = false;
  partition.ForEach([&](const Document& document) {
    const uint64_t hash = HashOf(document, checksum.terms);
    earlier_sums.insert(sum);
    sum += hash;
    has_run |= hash != 0 && hash != checksum.sum && earlier_sums.contains(sum - checksum.sum);
  });
  return SumOverRanks(sum, ranks) == checksum.sum || ranks.SumOf(has_run ? 1 : 0) > 0;
}

}  // namespace

void AddCorpusChecksum(std::vector<formats::CorpusChecksum>& seen, const Corpus& partition,
                       parallel::Ranks& ranks) {
  for (const formats::CorpusChecksum checksum : seen) {
    if (!Holds(partition, checksum, ranks)) continue;
    throw formats::JobError(
        "the model has already been trained on these documents, or on some, and would count them "
        "twice",
        "give only the new ones");
  }
  uint64_t sum = 0;
  partition.ForEach([&](const Document& document) { sum += HashOf(document, partition.terms()); });
  seen.push_back({partition.terms(), SumOverRanks(sum, ranks)});
}

}  // namespace latent::lda
