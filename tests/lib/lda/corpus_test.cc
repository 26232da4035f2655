#include "lib/lda/corpus.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <utility>

#include "tests/support/throws.h"

namespace latent::lda {
namespace {

TEST(TopicCorpusTest, OverflowsIntoItsFolderAndReadsBack) {
  constexpr uint32_t kTerms = 100'000;
  std::vector<TermWeight> terms(kTerms);
  for (uint32_t term = 0; term < kTerms; ++term) terms[term] = {term, term + 0.5F};
  const auto filled = [&](const std::string& temp_dir) {
    Corpus corpus(kTerms, temp_dir);
    for (uint32_t i = 0; i < 90; ++i) corpus.Append({2 * i, terms});
    return corpus;
  };
  uint32_t row = 0;
  const Corpus corpus = filled("");
  corpus.ForEach([&](const Document& document) {
    EXPECT_EQ(document.row, std::exchange(row, row + 2));
    EXPECT_TRUE(std::ranges::equal(document.terms, terms));
  });
  EXPECT_EQ(row, 180);
  EXPECT_EQ(corpus.term_totals()[1], 135);
  EXPECT_THAT([&] { filled("/dev/null/absent"); }, test::ThrowsWith("absent"));
}

}  // namespace
}  // namespace latent::lda
