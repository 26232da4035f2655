#include "lib/fasttext/predict/word_cache.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {
namespace {

constexpr size_t kDim = 20;
constexpr size_t kCapacity = 1000;

// Words are numbers here, and a word's sum is its number.
class WordCacheTest : public testing::Test {
 protected:
  // Whether the word was found.
  bool Use(uint32_t word) {
    const uint64_t hash = std::mt19937_64(word)();
    WordCache::Visit visit(cache);
    if (const Term* term = visit.Candidate(hash); term != nullptr && term->word.parts[0] == word) {
      EXPECT_THAT(std::span(term->sum(), kDim), testing::Each(word));
      return true;
    }
    TermArray terms(1, kDim);
    terms[0].word.parts[0] = word;
    std::fill_n(terms[0].sum(), kDim, word);
    visit.Offer(terms[0], hash, 1);
    return false;
  }

  size_t Hits(uint32_t first_word, uint32_t words) {
    std::vector<uint32_t> shuffled(words);
    std::iota(shuffled.begin(), shuffled.end(), first_word);
    std::ranges::shuffle(shuffled, std::mt19937(++passes));
    return std::ranges::count_if(shuffled, [&](uint32_t word) { return Use(word); });
  }

  WordCache cache = WordCache(kDim, TermArray::Bytes(kDim) * kCapacity);
  std::atomic<uint32_t> passes = 0;
};

TEST_F(WordCacheTest, AWordEntersOnItsSecondUse) {
  EXPECT_FALSE(Use(7));
  EXPECT_FALSE(Use(7));
  EXPECT_TRUE(Use(7));
}

TEST_F(WordCacheTest, WordsThatComeOnceDoNotPushOutThoseThatRecur) {
  for (int pass = 0; pass < 8; ++pass) Hits(1, 200);
  Hits(1000, 20 * kCapacity);
  EXPECT_GE(Hits(1, 200), 195);
}

TEST_F(WordCacheTest, AFullCacheLearnsANewLanguage) {
  for (int pass = 0; pass < 3; ++pass) Hits(1, kCapacity * 3 / 2);
  ASSERT_EQ(Hits(5000, 500) + Hits(5000, 500) + Hits(5000, 500), 0) << "it is not full";
  for (int pass = 0; pass < 12; ++pass) Hits(5000, 500);
  EXPECT_GE(Hits(5000, 500), 490);
}

TEST_F(WordCacheTest, ThreadsFindOnlyWholeTermsWhileItStartsAgain) {
  std::atomic<size_t> hits = 0;
  parallel::ThreadPool(4).RunOnAll([&](int /*worker*/) {
    for (uint32_t language = 1; language < 8; ++language) {
      for (int pass = 0; pass < 5; ++pass) hits += Hits(language * 1000, 700);
    }
  });
  EXPECT_GT(hits, 0);
}

}  // namespace
}  // namespace latent::fasttext
