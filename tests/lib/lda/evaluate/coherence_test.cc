#include "lib/lda/evaluate/coherence.h"

#include <gmock/gmock.h>

#include "tests/lib/lda/gibbs/sampling.h"

namespace latent::lda {
namespace {

using testing::DoubleNear;
using testing::Optional;

// The documents are "a b", "a b c", "a" and "d"; none has the fifth term.
Coherence CoherenceOf(const std::vector<std::vector<uint32_t>>& top_terms) {
  parallel::ThreadPool pool(2);
  return MeasureCoherence(
      top_terms,
      gibbs::CorpusOf(5, {{{0, 1}, {1, 1}}, {{0, 1}, {1, 1}, {2, 1}}, {{0, 1}}, {{3, 1}}}), pool);
}

TEST(MeasureCoherenceTest, GivesGensimsScores) {
  const Coherence coherence = CoherenceOf({{0, 1, 2}});
  EXPECT_THAT(coherence.umass, Optional(DoubleNear(-0.732408, 1e-6)));
  EXPECT_THAT(coherence.npmi, Optional(DoubleNear(0.374185, 1e-6)));
  EXPECT_EQ(coherence.diversity, 1);
}

TEST(MeasureCoherenceTest, CountsAndLeavesOutWordsThatNoDocumentHas) {
  const Coherence coherence = CoherenceOf({{0, 4, 1, 2}, {0, 4}});
  EXPECT_EQ(coherence.npmi, CoherenceOf({{0, 1, 2}}).npmi);
  EXPECT_EQ(coherence.missing_words, 1);
  EXPECT_DOUBLE_EQ(coherence.diversity, 4.0 / 6);
  EXPECT_EQ(CoherenceOf({{0, 4}}).npmi, std::nullopt);
}

}  // namespace
}  // namespace latent::lda
