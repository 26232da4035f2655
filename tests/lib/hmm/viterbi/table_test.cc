#include <fmt/format.h>
#include <gtest/gtest.h>

#include "lib/hmm/viterbi/table.h"
#include "tests/lib/hmm/random_model.h"
#include "tests/lib/hmm/viterbi/reference.h"
#include "tests/support/targets.h"

namespace latent::hmm {
namespace {

// The table must take all symbols after the first, and give the reference's scores and path.
void ExpectExact(const ScoreTables& model, Table& table, const Symbols& symbols,
                 const Reference& expected) {
  Scores scores = expected.rows.front();
  ASSERT_EQ(table.Fill(scores, model.EmissionsOf(std::span(symbols).subspan(1))),
            symbols.size() - 1);
  EXPECT_TRUE(scores == expected.rows.back());
  Path path(symbols.size(), expected.path.back());
  table.TraceBack(0, path);
  EXPECT_TRUE(path == expected.path);
}

std::string Describe(size_t states, Shape shape) {
  return fmt::format("{} states, shape {}", states, static_cast<int>(shape));
}

TEST(ViterbiTables, RowsEqualTheReferenceOnEveryTarget) {
  std::mt19937 random(1);
  for (const size_t states : {1, 2, 3, 4, 5, 8, 9, 23, 32, 33, 67, 131}) {
    for (const Shape shape : {Shape::kDense, Shape::kSticky, Shape::kTied, Shape::kPeriodic,
                              Shape::kRing, Shape::kScattered}) {
      SCOPED_TRACE(Describe(states, shape));
      const formats::HmmParameters parameters = RandomModel(shape, states, 3, random);
      const Symbols symbols = Sample(parameters, 61, random);
      const Reference expected(parameters, symbols);
      const ScoreTables model(parameters);
      RowTable table(model, symbols.size());
      test::ForEachTarget([&] { ExpectExact(model, table, symbols, expected); });
    }
  }
}

TEST(ViterbiTables, LanesEqualTheReferenceOnEveryTarget) {
  std::mt19937 random(2);
  for (size_t states = 1; states <= kMaxLaneStates; ++states) {
    for (const Shape shape : {Shape::kDense, Shape::kTied}) {
      SCOPED_TRACE(Describe(states, shape));
      formats::HmmParameters parameters = RandomModel(shape, states, 5, random);
      parameters.transition[0] = parameters.start = std::vector(states, 1.0 / states);
      const Symbols symbols = Sample(parameters, 2000 + states, random);
      const Reference expected(parameters, symbols);
      const ScoreTables model(parameters);
      LaneTable table(model.lanes.value(), states);
      test::ForEachTarget([&] { ExpectExact(model, table, symbols, expected); });
    }
  }
}

TEST(ViterbiTables, ALongTraceIsThePlainOneWhetherOrNotPathsMeet) {
  std::mt19937_64 random(3);
  for (const size_t length : {1, 2, 1024, 1025, 1028, 5003}) {
    for (const size_t steps_between_meetings : {1, 700, 1'000'000}) {
      std::vector<Predecessors> predecessors(length, 0x0FED'CBA9'8765'4321);  // The next state.
      for (Predecessors& step : predecessors) {
        if (random() % steps_between_meetings == 0) step = random() & 0x1111'1111'1111'1111;
      }
      Path expected(length, 5);
      Path actual = expected;
      for (size_t i = length - 1; i-- > 0;)
        expected[i] = predecessors[i] >> 4 * expected[i + 1] & 15;
      TracePredecessors(predecessors.data(), actual);
      EXPECT_EQ(actual, expected) << length << " " << steps_between_meetings;
    }
  }
}

TEST(ViterbiTables, LanesAreExactOrLeaveTheScoresAlone) {
  std::mt19937 random(3);
  int declined = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Shape shape = kShapes[trial % std::size(kShapes)];
    const formats::HmmParameters parameters = RandomModel(shape, 2 + trial % 5, 4, random);
    Symbols symbols = Arbitrary(parameters, 9 + random() % 2000, random);
    symbols.front() = parameters.symbols.size();
    const Reference expected(parameters, symbols);
    const ScoreTables model(parameters);
    LaneTable table(model.lanes.value(), model.states);
    Scores scores = expected.rows.front();
    if (table.Fill(scores, model.EmissionsOf(std::span(symbols).subspan(1)))) {
      ExpectExact(model, table, symbols, expected);
    } else {
      ++declined;
      EXPECT_TRUE(scores == expected.rows.front());
    }
  }
  EXPECT_GT(declined, 40);
  EXPECT_LT(declined, 140);
}

TEST(ViterbiTables, RowsStayExactWhenGapsOutgrowADouble) {
  std::mt19937 random(4);
  for (const size_t states : {2, 3, 9}) {
    for (const bool may_advance : {false, true}) {
      formats::HmmParameters parameters = RandomModel(Shape::kDense, states, 4, random);
      for (State state = 0; state < states; ++state) {
        std::vector<double> row(states);
        row[state] += 0.5;
        row[std::min<size_t>(state + (may_advance ? 1 : 0), states - 1)] += 0.5;
        parameters.transition[state] = row;
        const double rare = std::pow(0.1, 3.0 - state * 2.5 / (states - 1));
        parameters.emission[state] = {rare, rare / 2, rare / 4, 1 - 1.75 * rare};
      }
      const Symbols symbols = Arbitrary(parameters, 20'000, random);
      const Reference expected(parameters, symbols);
      ASSERT_TRUE(BestScore(expected.rows.back()) - expected.rows.back()[0] > WideScore{1} << 55);
      const ScoreTables model(parameters);
      RowTable table(model, symbols.size());
      ExpectExact(model, table, symbols, expected);
    }
  }
}

TEST(ViterbiTables, WideIntegersTakeEveryModel) {
  std::mt19937 random(5);
  for (const Shape shape : kShapes) {
    SCOPED_TRACE(Describe(11, shape));
    const formats::HmmParameters parameters = RandomModel(shape, 11, 3, random);
    const Symbols symbols = (shape == Shape::kTied ? Sample : Arbitrary)(parameters, 300, random);
    const ScoreTables model(parameters);
    WideTable table(model, symbols.size());
    ExpectExact(model, table, symbols, Reference(parameters, symbols));
  }
}

}  // namespace
}  // namespace latent::hmm
