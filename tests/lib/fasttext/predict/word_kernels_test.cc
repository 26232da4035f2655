#include "lib/fasttext/predict/word_kernels.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "lib/fasttext/token.h"
#include "tests/support/targets.h"

namespace latent::fasttext {
namespace {

TEST(FindWords, AgreesWithTheTokenizer) {
  std::mt19937 random(3);
  for (const uint32_t spacing : {2, 9, 300}) {
    std::string text(40 * kScanBlock, ' ');
    for (size_t i = 0; i + 1 < text.size(); ++i)
      text[i] = static_cast<char>(random() % spacing == 0 ? random() % 34 : 33 + random() % 223);
    std::vector<uint32_t> expected;
    Tokenizer tokenizer(text);
    for (Token token; tokenizer.Next(token);) {
      expected.push_back(token.text.data() - text.data());
      expected.push_back(expected.back() + token.text.size());
    }
    test::ForEachTarget([&] {
      std::vector<uint32_t> edges(expected.size() + kScanBlock);
      edges.resize(2 * FindWords(text, edges.data()));
      EXPECT_EQ(edges, expected);
    });
  }
}

TEST(AddTerms, AddsInOrderAndCarriesInDoublePrecision) {
  constexpr size_t kDim = 48;
  constexpr size_t kCount = 7;
  std::mt19937 random(4);
  TermArray terms(2 * kCount, kDim);
  std::vector<const Term*> queue;
  std::vector<float> sums(kDim, 0.3F);
  for (size_t i = 0; i < terms.size(); ++i) {
    queue.push_back(&terms[i]);
    for (size_t j = 0; j < kDim; ++j) {
      terms[i].sum()[j] = std::lognormal_distribution<float>(0, 9)(random);
      if (i < kCount) sums[j] += terms[i].sum()[j];
    }
  }
  std::vector<double> expected(sums.begin(), sums.end());
  for (double& value : expected) value += 0.1;
  const double norm =
      std::sqrt(std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0));
  test::ForEachTarget([&] {
    std::vector<float> subtotal(kDim, 0.3F);
    std::vector<double> total(kDim, 0.1);
    AddTerms(queue.data(), kCount, subtotal);
    EXPECT_NEAR(Carry(subtotal, total.data()), norm, 1e-12 * norm);
    EXPECT_EQ(total, expected);
    EXPECT_THAT(subtotal, testing::Each(0));
  });
}

}  // namespace
}  // namespace latent::fasttext
