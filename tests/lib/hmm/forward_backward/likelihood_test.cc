// Likelihoods, and the Weights that they are summed in.
#include "lib/hmm/forward_backward/likelihood.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <span>

#include "tests/lib/hmm/forward_backward/reference.h"
#include "tests/lib/hmm/random_model.h"
#include "tests/support/targets.h"

namespace latent::hmm {
namespace {

using formats::HmmParameters;

double LikelihoodInParts(const ProbTables& tables, std::span<const Symbol> symbols, size_t part) {
  Likelihood likelihood(tables);
  for (size_t i = 0; i < symbols.size(); i += part) {
    likelihood.Extend(symbols.subspan(i, std::min(part, symbols.size() - i)));
  }
  return likelihood.Finish();
}

TEST(ExtendedFloat, RoundsLikeADoubleAtAnyScale) {
  std::mt19937 random(1);
  const auto draw = [&] {
    return std::exp2(std::uniform_real_distribution(-300.0, 300.0)(random));
  };
  ExtendedFloat far = 1;
  for (int trial = 0; trial < 10'000; ++trial) {
    const double a = draw();
    const double b = draw();
    const double c = draw();
    far = far * 0x1p-37;
    EXPECT_EQ(static_cast<double>((far * a * b + far * c + 0) / far), a * b + c);
  }
  EXPECT_NEAR(far.Log(), -370'000 * std::numbers::ln2, 1e-9);
  EXPECT_EQ(static_cast<double>(ExtendedFloat(5e-324)), 5e-324);
  EXPECT_EQ(ExtendedFloat(0).Log(), -INFINITY);
}

TEST(Likelihood, AgreesWithASumOverEveryPath) {
  std::mt19937 random(2);
  for (size_t trial = 0; trial < 400; ++trial) {
    const HmmParameters model =
        RandomModel(kShapes[trial % std::size(kShapes)], 1 + random() % 6, 3, random);
    const Symbols symbols = ArbitraryWithGaps(model, 1 + random() % 4, random);
    const double expected = BruteForce(model, symbols).likelihood;
    const double found = LikelihoodInParts(ProbTables(model), symbols, 3);
    EXPECT_TRUE(found == expected || std::abs(found - expected) < 1e-10)
        << "trial " << trial << ": " << found << ", not " << expected;
  }
}

TEST(Likelihood, DoesNotDependOnPartsOrTarget) {
  std::mt19937 random(5);
  for (const Shape shape : kShapes) {
    for (const size_t states : {2, 5, 24}) {
      const HmmParameters model = RandomModel(shape, states, 4, random);
      const Symbols symbols = SampleWithGaps(model, 1100, random);
      const ProbTables tables(model);
      const double expected = LikelihoodInParts(tables, symbols, 1);
      EXPECT_NEAR(expected, Textbook(model, symbols).likelihood, 1e-11 * (1 - expected));
      EXPECT_EQ(LikelihoodInParts(tables, symbols, 37), expected);
      test::ForEachTarget([&] { EXPECT_EQ(LikelihoodInParts(tables, symbols, 2000), expected); });
    }
  }
}

}  // namespace
}  // namespace latent::hmm
