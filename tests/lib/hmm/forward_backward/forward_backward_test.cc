#include "lib/hmm/forward_backward/forward_backward.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "tests/lib/hmm/forward_backward/reference.h"
#include "tests/lib/hmm/random_model.h"
#include "tests/support/targets.h"

namespace latent::hmm {
namespace {

using formats::HmmParameters;

// All that ForwardBackward finds.
struct Found {
  Found(const HmmParameters& model, const std::vector<Symbols>& sequences, int threads) {
    SequenceStore store(1000, "");
    for (const Symbols& symbols : sequences) store.Add("", {}, symbols);
    const ProbTables tables(model);
    parallel::ThreadPool pool(threads);
    ForwardBackward(tables, ForwardBackward::Goal::kStates, pool, "")
        .Run(store, [&](const Block& block) {
          const Posteriors& posteriors = block.posteriors;
          states.insert(states.end(), posteriors.states.begin(), posteriors.states.end());
          confidences.insert(confidences.end(), posteriors.confidences.begin(),
                             posteriors.confidences.end());
          if (!block.begins) return;
          for (const ExtendedFloat probability : block.probabilities)
            likelihoods.push_back(probability.Log());
        });
    SufficientStats counts(tables);
    ForwardBackward(tables, ForwardBackward::Goal::kCounts, pool, "")
        .Run(store, [&](const Block& block) { counts.Add(tables, *block.posteriors.counts); });
    starts = counts.starts;
    moves = Unpack(tables, tables.successors, tables.states, counts.transitions.data());
    emissions = Unpack(tables, tables.emitters, model.symbols.size() + 1, counts.emissions.data());
  }

  static Matrix Unpack(const ProbTables& tables, const ProbTables::Table& table, size_t rows,
                       const double* cells) {
    Matrix matrix(rows, std::vector<double>(tables.states));
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = table.offsets[row]; i < table.offsets[row + 1]; ++i) {
        if (table.probabilities[i] > 0) matrix[row][table.states[i]] = cells[i];
      }
    }
    return matrix;
  }

  bool operator==(const Found&) const = default;

  std::vector<double> likelihoods;
  std::vector<State> states;
  std::vector<float> confidences;
  std::vector<double> starts;
  Matrix moves;
  Matrix emissions;  // [symbol][state]
};

void ExpectNear(const Matrix& found, const Matrix& expected) {
  for (size_t row = 0; row < expected.size(); ++row) {
    for (size_t i = 0; i < expected[row].size(); ++i) {
      ASSERT_NEAR(found[row][i], expected[row][i], 1e-6 * (expected[row][i] + 1e-30));
    }
  }
}

void ExpectTruth(const HmmParameters& model, const Symbols& symbols, const Truth& truth) {
  const Found found(model, {symbols}, 1);
  ASSERT_NEAR(found.likelihoods[0], truth.likelihood, 1e-11 * (1 - truth.likelihood));
  Matrix emissions(model.symbols.size() + 1, std::vector<double>(model.states.size()));
  for (size_t t = 0; t < symbols.size(); ++t) {
    const std::vector<double>& row = truth.posteriors[t];
    ASSERT_NEAR(row[found.states[t]], std::ranges::max(row), 1e-9) << t;
    ASSERT_NEAR(found.confidences[t], std::ranges::max(row), 1e-6) << t;
    for (State state = 0; state < row.size(); ++state) emissions[symbols[t]][state] += row[state];
  }
  ExpectNear({found.starts}, {truth.posteriors[0]});
  ExpectNear(found.moves, truth.moves);
  ExpectNear(found.emissions, emissions);
}

TEST(ForwardBackward, AgreesWithASumOverEveryPath) {
  std::mt19937 random(2);
  for (size_t trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    const HmmParameters model =
        RandomModel(kShapes[trial % std::size(kShapes)], 1 + random() % 6, 3, random);
    const Symbols symbols = ArbitraryWithGaps(model, 1 + random() % 4, random);
    const Truth truth = BruteForce(model, symbols);
    if (truth.likelihood == -INFINITY) {
      EXPECT_EQ(Found(model, {symbols}, 1).likelihoods[0], -INFINITY);
    } else {
      ExpectTruth(model, symbols, truth);
    }
  }
}

TEST(ForwardBackward, AgreesWithTheTextbookOnEveryTarget) {
  std::mt19937 random(3);
  for (const Shape shape : kShapes) {
    for (const size_t states : {2, 3, 4, 7, 21, 43}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(shape) << ' ' << states);
      const HmmParameters model = RandomModel(shape, states, 5, random);
      const Symbols symbols = SampleWithGaps(model, 131, random);
      ExpectTruth(model, symbols, Textbook(model, symbols));
      const Found expected(model, {symbols, {}, {symbols[0]}}, 1);
      test::ForEachTarget([&] {
        EXPECT_TRUE(Found(model, {symbols, {}, {symbols[0]}}, 1) == expected);
      });
    }
  }
}

TEST(ForwardBackward, ManyBlocksGiveOneAnswerAtAnyThreadCount) {
  std::mt19937 random(4);
  for (const Shape shape : {Shape::kDense, Shape::kSticky, Shape::kLeftToRight, Shape::kPeriodic}) {
    SCOPED_TRACE(static_cast<int>(shape));
    const HmmParameters model = RandomModel(shape, 3, 4, random);
    const size_t block = Smoother::Capacity(ProbTables(model));
    Symbols symbols = SampleWithGaps(model, 3 * block + 1, random);
    std::fill_n(&symbols[block - 5000], 9000, 4);  // Nothing to guess from, on either side.
    ExpectTruth(model, symbols, Textbook(model, symbols));
    const std::vector<Symbols> sequences = {{symbols[0]},
                                            symbols,
                                            {},
                                            Symbols(symbols.begin(), symbols.begin() + 2 * block),
                                            {symbols[0]}};
    EXPECT_TRUE(Found(model, sequences, 1) == Found(model, sequences, 3));
  }
}

TEST(ForwardBackward, OnePassIsRightOrSaysThatItIsNot) {
  std::mt19937 random(6);
  const HmmParameters model = RandomModel(Shape::kSticky, 2, 9, random);
  const ProbTables tables(model);
  const size_t block = Smoother::Capacity(tables);
  parallel::ThreadPool pool(2);
  const auto try_one_pass = [&](const Symbols& symbols) {
    SequenceStore store(1 << 20, "");
    store.Add("", {}, symbols);
    SufficientStats counts(tables);
    double likelihood = 0;
    ForwardBackward engine(tables, ForwardBackward::Goal::kCounts, pool, "");
    const bool holds = engine.TryOnePass(store, [&](const Block& done) {
      counts.Add(tables, *done.posteriors.counts);
      likelihood = done.probabilities[0].Log();
    });
    if (!holds) return false;
    const Found expected(model, {symbols}, 1);
    EXPECT_NEAR(likelihood, expected.likelihoods[0], 1e-8);
    ExpectNear(Found::Unpack(tables, tables.successors, 2, counts.transitions.data()),
               expected.moves);
    return true;
  };
  Symbols symbols = Sample(model, 3 * block + 5, random);
  EXPECT_TRUE(try_one_pass(symbols));
  std::fill_n(&symbols[block - 5000], 5000, 9);  // A bad forward guess is mended.
  EXPECT_TRUE(try_one_pass(symbols));
  std::fill_n(&symbols[2 * block], 5000, 9);
  EXPECT_FALSE(try_one_pass(symbols));
}

// Its blocks are longer than a Smoother's rows. Each state emits a symbol of its own.
TEST(ForwardBackward, FollowsTheEdgesOfALargeModel) {
  constexpr uint32_t kStates = 2000;
  using formats::Distribution;
  HmmParameters model{.states = formats::Alphabet::Numbers(kStates),
                      .symbols = formats::Alphabet::Numbers(kStates),
                      .start = Distribution::Sparse(kStates, {{0, 1}})};
  for (State i = 0; i < kStates; ++i) {
    model.transition.push_back(
        Distribution::Sparse(kStates, {{i, 0.25}, {(i + 1) % kStates, 0.75}}));
    model.emission.push_back(Distribution::Sparse(kStates, {{i, 1}}));
  }
  Symbols path(2500);
  for (size_t t = 0; t < path.size(); ++t) path[t] = t % kStates;
  Symbols symbols = path;
  for (size_t t = 1; t + 1 < symbols.size(); t += 2) symbols[t] = kStates;
  const Found found(model, {symbols}, 2);
  EXPECT_EQ(found.states, path);
  EXPECT_EQ(std::ranges::min(found.confidences), 1);
  EXPECT_NEAR(found.likelihoods[0], 2499 * std::log(0.75), 1e-9);
  EXPECT_NEAR(found.moves[7][8], 2, 1e-9);
}

TEST(ForwardBackward, AStateFarBehindIsNotImpossible) {
  const HmmParameters model{.states = formats::Alphabet::Numbers(2),
                            .symbols = formats::Alphabet::Numbers(3),
                            .start = {0.5, 0.5},
                            .transition = {{1, 0}, {0, 1}},
                            .emission = {{0.9, 0.1, 0}, {0.1, 0.1, 0.8}}};
  Symbols symbols(100'001, 0);
  symbols[50'000] = 2;
  const Found found(model, {symbols}, 2);
  EXPECT_NEAR(found.likelihoods[0], std::log(0.4) + 1e5 * std::log(0.1), 1e-7);
  EXPECT_EQ(found.states, std::vector<State>(symbols.size(), 1));
  EXPECT_EQ(std::ranges::min(found.confidences), 1);
}

}  // namespace
}  // namespace latent::hmm
