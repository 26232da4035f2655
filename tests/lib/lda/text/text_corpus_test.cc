#include "lib/lda/text/text_corpus.h"

#include <gmock/gmock.h>

namespace latent::lda {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Texts = std::vector<std::string_view>;

std::string MatrixOf(const Texts& texts, const CorpusOptions& options) {
  data::Context context(2);
  TextCorpus corpus(options, nullptr, context);
  corpus.AddTexts(BlocksOf(texts));
  corpus.ChooseTerms();
  std::string matrix;
  corpus.Write([&](std::string_view more) { matrix += more; }, [](std::string_view /*words*/) {});
  return matrix;
}

TEST(TextCorpusTest, KeepsTheWordsOfABaseFirstAndCountsEachFilter) {
  const formats::TopicModel base{.words = {"pear", "oak"}, .token_rules = formats::TokenRules()};
  data::Context context;
  TextCorpus corpus({}, &base, context);
  corpus.AddTexts(BlocksOf(Texts{"the fig, Pear x", "", "fig fig plum"}));
  EXPECT_THAT(corpus.ChooseTerms(), testing::FieldsAre(2, 1, 1, 0, 1, 1, 0));
  const NamedCorpus named = corpus.Partition();
  EXPECT_THAT(named.words, ElementsAre("pear", "oak", "fig"));
  EXPECT_THAT(std::vector(named.corpus.term_totals().begin(), named.corpus.term_totals().end()),
              ElementsAre(1, 0, 3));
}

TEST(TextCorpusTest, ListsRareEntriesUnlessTheUserDroppedThemOrTheyAreMany) {
  const Texts texts = {"fig pear", "fig pear plum plum the"};
  EXPECT_THAT(MatrixOf(texts, {}), HasSubstr("%latent-tokens 4\n%latent-rare 2 2 plum\n2 2 4\n"));
  std::string many = "fig";
  for (int i = 0; i <= 100'000; ++i) many += " plum" + std::to_string(i);
  for (const std::string& matrix :
       {MatrixOf(texts, {.min_df = 2}), MatrixOf(texts, {.max_terms = 1}),
        MatrixOf({"fig", many}, {})}) {
    EXPECT_THAT(matrix, testing::Not(HasSubstr("plum")));
  }
}

}  // namespace
}  // namespace latent::lda
