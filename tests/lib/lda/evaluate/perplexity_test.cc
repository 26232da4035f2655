#include "lib/lda/evaluate/perplexity.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "tests/lib/lda/gibbs/sampling.h"
#include "tests/support/throws.h"

namespace latent::lda {
namespace {

using Documents = std::vector<std::vector<TermWeight>>;

// Topic k has only term k.
double Perplexity(const Documents& documents, Split split = Split::kCorpus, int threads = 1) {
  static constexpr std::array<float, 4> kCounts = {1e6, 0, 0, 1e6};
  parallel::ThreadPool pool(threads);
  return CompletionPerplexity({.topics = 2, .terms = 2, .eta = 1e-6, .counts = kCounts},
                              gibbs::CorpusOf(2, documents), split, pool);
}

// With s of its n tokens shown, a document gives its one term the probability (s + 2.5) / (s + 5).
TEST(CompletionPerplexityTest, TheShownTokensAreBinomial) {
  for (const int n : {1, 5, 70, 5000}) {
    double nats = 0;
    for (int s = 0; s <= n; ++s) {
      const double chance = std::exp(std::lgamma(n + 1) - std::lgamma(s + 1) -
                                     std::lgamma(n - s + 1) - n * std::log(2));
      nats -= chance * (n - s) / (n / 2.0) * std::log(0.999 * (s + 2.5) / (s + 5) + 0.0005);
    }
    const Documents documents(4000, {{0, static_cast<float>(n)}});
    EXPECT_NEAR(std::log(Perplexity(documents)) / nats, 1, 0.01) << n;
    EXPECT_EQ(Perplexity(documents, Split::kCorpus, 3), Perplexity(documents));
  }
}

TEST(CompletionPerplexityTest, ADocumentsOwnCoinsIgnoreItsPlace) {
  const std::vector<TermWeight> a = {{0, 9}, {1, 4}};
  const std::vector<TermWeight> b = {{1, 30}};
  EXPECT_DOUBLE_EQ(Perplexity({a, b}, Split::kDocument),
                   Perplexity({b, a, a, b}, Split::kDocument));
  EXPECT_NE(Perplexity({a, b}), Perplexity({b, a}));
}

TEST(CompletionPerplexityTest, NeedsAHiddenToken) {
  EXPECT_THAT([] { Perplexity({}); }, test::ThrowsWith("too few"));
}

}  // namespace
}  // namespace latent::lda
