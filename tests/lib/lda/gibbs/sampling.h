// Small corpora for the samplers, and the steps that their tests share.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "lib/lda/corpus.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/sampler.h"
#include "lib/simd/random.h"

namespace latent::lda::gibbs {

inline Corpus CorpusOf(uint32_t terms, const std::vector<std::vector<TermWeight>>& documents) {
  Corpus corpus(terms);
  for (uint32_t row = 0; row < documents.size(); ++row) corpus.Append({row, documents[row]});
  return corpus;
}

inline CorpusStats StatsOf(const Corpus& corpus) {
  parallel::ThreadPool pool(2);
  return {corpus, pool};
}

// Lengths and frequencies are both far from even.
inline Corpus Skewed(uint32_t documents, uint64_t seed) {
  constexpr uint32_t kTerms = 300;
  simd::Random random(seed);
  std::vector<std::vector<TermWeight>> rows(documents);
  for (auto& row : rows) {
    std::map<uint32_t, float> counts;
    for (auto left = static_cast<int>(std::pow(200, random.Uniform())); left > 0; --left) {
      ++counts[static_cast<uint32_t>(std::pow(kTerms - 1, random.Uniform())) - 1];
    }
    for (const auto& [term, count] : counts) row.push_back({term, count});
  }
  return CorpusOf(kTerms, rows);
}

inline void StartAtRandom(Sampler& sampler, uint32_t topics) {
  simd::Random random(topics);
  std::vector<Topic> first(sampler.tokens().size());
  for (Topic& topic : first) topic = random.Below(topics);
  sampler.Start(first);
}

inline void Sweep(Sampler& sampler, const Priors& priors, int sweeps, uint64_t seed = 5) {
  for (int i = 0; i < sweeps; ++i) sampler.Sweep(priors, simd::Random(seed).Fork(i));
}

inline std::vector<Topic> TopicsOf(Sampler& sampler) {
  const std::span<const Topic> topics = sampler.Topics();
  return {topics.begin(), topics.end()};
}

}  // namespace latent::lda::gibbs
