#include "lib/lda/variational/empty_topics.h"

#include <algorithm>
#include <numeric>

#include "lib/lda/topics.h"
#include "lib/simd/random.h"

namespace latent::lda {
namespace {

// The ranks take turns.
std::vector<uint32_t> OwnEmptyTopics(const TrainingJob& job) {
  constexpr double kMaxDocuments = 0.1;  // An empty topic has fewer tokens than so many of the new.
  const double tokens = std::reduce(job.term_totals.begin(), job.term_totals.end());
  const std::vector<double> sizes = TopicSizes(*job.base);
  std::vector<uint32_t> own;
  int turn = 0;
  for (uint32_t k = job.seeded_topics; k < sizes.size(); ++k) {
    if (sizes[k] >= kMaxDocuments * tokens / job.documents ||
        std::ranges::binary_search(job.seed_prior, k, {}, &LentTokens::topic))
      continue;
    if (turn++ % job.ranks.size() == job.ranks.rank()) own.push_back(k);
  }
  return own;
}

}  // namespace

std::vector<LentTokens> SeedEmptyTopics(const TrainingJob& job) {
  const std::vector<uint32_t> topics = OwnEmptyTopics(job);
  const uint64_t documents = job.corpus.documents();
  const uint64_t count = std::min<uint64_t>(topics.size(), documents);
  simd::Random random = simd::Random(job.options.seed).Fork(kFirstCountsStream);
  std::vector<LentTokens> seeds;
  Corpus::Block block;
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t first = i * documents / count;
    const uint64_t index = first + random.Below((i + 1) * documents / count - first);
    const auto near = job.corpus.ReadBlock(index / Corpus::kBlockDocuments, block);
    for (const auto [term, weight] : near[index % Corpus::kBlockDocuments].terms)
      seeds.push_back({term, topics[i], weight});
  }
  return job.ranks.Join<LentTokens>(seeds);
}

}  // namespace latent::lda
