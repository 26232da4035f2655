#include "lib/lda/evaluate/coherence.h"

#include <gmock/gmock.h>

namespace latent::lda {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;
using testing::Optional;
using Lists = std::vector<std::vector<uint32_t>>;

// The documents are "a b", "a b c", "a" and "d"; none has the fifth term.
Coherence CoherenceOf(const std::vector<std::vector<uint32_t>>& top_terms) {
  parallel::ThreadPool pool(2);
  TermSequences documents;
  for (const std::vector<uint32_t>& terms : Lists{{0, 1}, {0, 1, 2}, {0}, {3}})
    documents.Append(terms);
  return MeasureCoherence(top_terms, documents, pool);
}

TEST(MeasureCoherenceTest, GivesGensimsScores) {
  const Coherence coherence = CoherenceOf({{0, 1, 2}});
  EXPECT_THAT(coherence.mean, Optional(FieldsAre(testing::_, DoubleNear(0.374185, 1e-6),
                                                 DoubleNear(-0.732408, 1e-6))));
  EXPECT_EQ(coherence.diversity, 1);
}

TEST(MeasureCoherenceTest, CountsAndLeavesOutWordsThatNoDocumentHas) {
  const Coherence coherence = CoherenceOf({{0, 4, 1, 2}, {0, 4}});
  EXPECT_THAT(coherence.mean,
              Optional(FieldsAre(testing::_, DoubleNear(0.374185, 1e-6), testing::_)));
  EXPECT_EQ(coherence.missing_words, 1);
  EXPECT_DOUBLE_EQ(coherence.diversity, 4.0 / 6);
  EXPECT_FALSE(CoherenceOf({{0, 4}}).mean);
}

}  // namespace
}  // namespace latent::lda
