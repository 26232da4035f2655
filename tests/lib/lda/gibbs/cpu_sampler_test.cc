#include "lib/lda/gibbs/cpu_sampler.h"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <vector>

#include "formats/bytes.h"
#include "lib/lda/gibbs/grid.h"
#include "tests/lib/lda/gibbs/sampling.h"

namespace latent::lda::gibbs {
namespace {

TEST(CpuSamplerTest, OneSeedGivesOneResultOnAnyNumberOfThreads) {
  const Corpus corpus = Skewed(200, 1);
  for (const bool sparse : {false, true}) {
    std::set<std::vector<Topic>> results;
    for (const int threads : {1, 2, 3, 7, 64}) {
      parallel::ThreadPool pool(threads);
      const auto sampler = MakeCpuSampler(corpus, StatsOf(corpus), 40, {sparse, 8}, pool);
      StartAtRandom(*sampler, 40);
      Sweep(*sampler, {std::vector<float>(40, 0.1F), 0.01}, 3);
      results.insert(TopicsOf(*sampler));
    }
    EXPECT_EQ(results.size(), 1);
  }
}

TEST(GridTest, HasTheSameTokensInAFileAndOnAnyNumberOfThreads) {
  const Corpus corpus = Skewed(2000, 3);
  std::set<std::string> results;
  for (const int threads : {1, 7}) {
    parallel::ThreadPool pool(threads);
    for (const auto& temp_dir : {std::optional<std::string>(), std::optional<std::string>("")}) {
      const Grid grid(corpus, StatsOf(corpus), 4, pool, temp_dir);
      EXPECT_EQ(grid.file.has_value(), temp_dir.has_value());
      results.emplace(formats::AsBytes(grid.tokens));
    }
  }
  EXPECT_EQ(results.size(), 1);
}

TEST(GridTest, TheBlocksOfARoundShareNothingAndHaveAboutEqualTokens) {
  constexpr size_t kParts = 4;
  const Corpus corpus = Skewed(2000, 2);
  parallel::ThreadPool pool(3);
  const Grid grid(corpus, StatsOf(corpus), kParts, pool);
  const double mean = 1.0 * grid.tokens.size() / kParts / kParts;
  for (size_t round = 0; round < kParts; ++round) {
    std::map<uint32_t, size_t> document_owners;
    std::map<uint32_t, size_t> term_owners;
    for (size_t part = 0; part < kParts; ++part) {
      const size_t block = grid.BlockOf(round, part);
      EXPECT_NEAR(grid.starts[block + 1] - grid.starts[block], mean, 0.05 * mean);
      for (size_t i = grid.starts[block]; i < grid.starts[block + 1]; ++i) {
        ASSERT_EQ(document_owners.emplace(grid.tokens[i].document, block).first->second, block);
        ASSERT_EQ(term_owners.emplace(grid.tokens[i].term, block).first->second, block);
      }
    }
  }
}

}  // namespace
}  // namespace latent::lda::gibbs
