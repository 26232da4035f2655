// A corpus whose topics are known, and what any trainer must make of it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/lda/topics.h"
#include "lib/simd/random.h"

namespace latent::lda {

inline constexpr uint32_t kTopics = 4;
inline constexpr uint32_t kWordsPerTopic = 12;

// Topic k owns the terms from k * kWordsPerTopic on. Documents are sorted by their main topic, the
// worst order for online training, and the last term is never used.
inline Corpus Planted(uint32_t documents, float weight = 1) {
  Corpus corpus(kTopics * kWordsPerTopic + 1);
  simd::Random random(7);
  for (uint32_t row = 0; row < documents; ++row) {
    const uint64_t side_topic = random.Below(kTopics);
    std::map<uint32_t, float> counts;
    for (int token = 0; token < 30; ++token) {
      const uint64_t topic = token < 24 ? row * kTopics / documents : side_topic;
      counts[topic * kWordsPerTopic + random.Below(kWordsPerTopic)] += weight;
    }
    std::vector<TermWeight> terms;
    terms.reserve(counts.size());
    for (const auto& [term, count] : counts) terms.push_back({term, count});
    corpus.Append({row, terms});
  }
  return corpus;
}

// How many planted topics are exactly the top words of a trained one.
inline size_t Recovered(const formats::TopicModel& model) {
  std::set<uint32_t> found;
  for (const std::vector<uint32_t>& terms : TopTerms(model, kWordsPerTopic)) {
    const auto [least, most] = std::minmax_element(terms.begin(), terms.end());
    if (*least / kWordsPerTopic == *most / kWordsPerTopic) found.insert(*least / kWordsPerTopic);
  }
  return found.size();
}

inline void ExpectEveryTokenCounted(const formats::TopicModel& model, const Corpus& corpus) {
  for (uint32_t term = 0; term < model.terms; ++term) {
    const std::span<const float> counts = model.CountsOf(term);
    const double total = corpus.term_totals()[term];
    EXPECT_NEAR(std::accumulate(counts.begin(), counts.end(), 0.0), total, 1e-5 * total) << term;
    EXPECT_GE(*std::min_element(counts.begin(), counts.end()), 0) << term;
  }
}

}  // namespace latent::lda
