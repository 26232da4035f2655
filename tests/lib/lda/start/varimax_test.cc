#include "lib/lda/start/varimax.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

namespace latent::lda {
namespace {

// Subject s has the terms from 100 * s on, and each document has terms of one subject.
Corpus Subjects(uint32_t subjects, uint32_t documents) {
  Corpus corpus(100 * subjects);
  simd::Random random(3);
  for (uint32_t row = 0; row < documents; ++row) {
    std::vector<TermWeight> terms(30);
    for (TermWeight& entry : terms)
      entry = {static_cast<uint32_t>(row % subjects * 100 + random.Below(100)), 1};
    SortAndSum(terms);
    corpus.Append({row, terms});
  }
  return corpus;
}

TEST(VarimaxTest, GivesEachSubjectAGroupAlikeOnAnyNumberOfThreads) {
  constexpr uint32_t kGroups = 9;
  const Corpus corpus = Subjects(kGroups, 1800);
  parallel::ThreadPool one(1);
  parallel::ThreadPool five(5);
  const std::vector<float> loadings = VarimaxLoadings(corpus, kGroups, simd::Random(1), one);
  EXPECT_EQ(VarimaxLoadings(corpus, kGroups, simd::Random(1), five), loadings);
  std::set<std::pair<uint32_t, ptrdiff_t>> pairs;
  std::set<ptrdiff_t> groups;
  for (uint32_t term = 0; term < corpus.terms(); ++term) {
    const float* row = &loadings[size_t{term} * kGroups];
    const ptrdiff_t best = std::max_element(row, row + kGroups) - row;
    EXPECT_EQ(std::count_if(row, row + kGroups, [&](float x) { return x > row[best] / 10; }), 1);
    pairs.emplace(term / 100, best);
    groups.insert(best);
  }
  EXPECT_EQ(pairs.size(), kGroups);
  EXPECT_EQ(groups.size(), kGroups);
}

TEST(VarimaxTest, CopiesOfOneDocumentGiveFiniteLoadings) {
  Corpus corpus(3);
  for (uint32_t row = 0; row < 50; ++row)
    corpus.Append({row, std::vector<TermWeight>{{0, 1}, {1, 1e-30F}, {2, 1e15F}}});
  parallel::ThreadPool pool(1);
  const std::vector<float> loadings = VarimaxLoadings(corpus, 7, simd::Random(1), pool);
  EXPECT_TRUE(std::ranges::all_of(loadings, [](float x) { return x >= 0 && std::isfinite(x); }));
  EXPECT_GT(std::ranges::max(loadings), 0);
}

}  // namespace
}  // namespace latent::lda
