#include "lib/lda/train/added_topics.h"

#include <algorithm>
#include <numeric>

#include "lib/lda/surges.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

// Counts the documents, of all ranks, for which takes(index, terms) holds.
template <class Takes>
TermUsage UsageOf(const TrainingJob& job, const Takes& takes) {
  TermUsage usage(job.corpus.terms());
  size_t index = 0;
  job.corpus.ForEach([&](const Document& document) {
    if (!takes(index++, document.terms)) return;
    for (const TermWeight& entry : document.terms) usage.Add(entry);
  });
  job.ranks.Sum(usage.tokens);
  job.ranks.Sum(usage.documents);
  return usage;
}

}  // namespace

std::vector<LentTokens> SeedAddedTopics(const formats::TopicModel& earlier, uint32_t first_added,
                                        const TrainingJob& job) {
  constexpr uint32_t kMaxSeeded = 100;  // Each takes a pass over the corpus.
  std::vector<double> past = TermTotals(earlier);
  past.resize(job.corpus.terms());
  const double past_tokens = std::reduce(past.begin(), past.end());
  TermUsage left = UsageOf(job, [](auto&&... /*any*/) { return true; });
  std::vector<bool> is_taken(job.corpus.documents());
  std::vector<LentTokens> lent;
  for (uint32_t k = first_added; k < std::min(job.options.topics, first_added + kMaxSeeded); ++k) {
    const std::vector<Surge> surges = FindSurges(past, left);
    if (surges.empty()) break;
    const TermUsage taken = UsageOf(job, [&](size_t index, std::span<const TermWeight> terms) {
      if (is_taken[index] ||
          !std::ranges::binary_search(terms, surges.front().term, {}, &TermWeight::term))
        return false;
      is_taken[index] = true;
      return true;
    });
    const double ratio = std::reduce(taken.tokens.begin(), taken.tokens.end()) / past_tokens;
    for (uint32_t term = 0; term < past.size(); ++term) {
      left.tokens[term] -= taken.tokens[term];
      left.documents[term] -= taken.documents[term];
      const double excess = taken.tokens[term] - ratio * past[term];
      if (excess > 0) lent.push_back({term, k, static_cast<float>(excess)});
    }
  }
  return lent;
}

}  // namespace latent::lda
