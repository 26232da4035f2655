#include "lib/fasttext/predict/text_order.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace latent::fasttext {
namespace {

TEST(OrderByLanguage, BringsEachAlphabetTogetherAndLosesNoText) {
  const std::vector<std::string> alphabets = {"abcde ", "abcxyz ", "абвгд ", "日本語"};
  std::mt19937 random(1);
  std::vector<std::string> texts(200);
  for (size_t i = 0; i < texts.size(); ++i) {
    const std::string& alphabet = alphabets[i % alphabets.size()];
    texts[i].resize(300 + random() % 2000);
    for (char& byte : texts[i]) byte = alphabet[random() % alphabet.size()];
  }
  std::vector<uint32_t> order =
      OrderByLanguage(std::vector<std::string_view>(texts.begin(), texts.end()));
  size_t changes = 0;
  for (size_t i = 1; i < order.size(); ++i)
    changes += order[i] % alphabets.size() == order[i - 1] % alphabets.size() ? 0 : 1;
  EXPECT_LE(changes, 2 * alphabets.size());

  std::vector<uint32_t> all(texts.size());
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(order);
  EXPECT_EQ(order, all);
}

TEST(OrderByLanguage, LeavesEqualTextsAsTheyCome) {
  for (const std::string_view text : {"", "the same"}) {
    EXPECT_THAT(OrderByLanguage(std::vector(6, text)), testing::ElementsAre(0, 1, 2, 3, 4, 5));
  }
}

}  // namespace
}  // namespace latent::fasttext
