#include "lib/hmm/viterbi/online_viterbi.h"

#include <gtest/gtest.h>

#include "lib/hmm/viterbi/draft.h"
#include "tests/lib/hmm/random_model.h"
#include "tests/lib/hmm/viterbi/reference.h"

namespace latent::hmm {
namespace {

using formats::HmmParameters;

double Rescore(const HmmParameters& model, const Symbols& symbols, const Path& path) {
  double sum = 0;
  for (size_t i = 0; i < path.size(); ++i) {
    sum += std::log(i == 0 ? model.start[path[0]] : model.transition[path[i - 1]][path[i]]);
    sum += std::log(model.emission[path[i]][symbols[i]]);
  }
  return sum;
}

double BestOfAllPaths(const HmmParameters& model, const Symbols& symbols, Path path = {}) {
  if (path.size() == symbols.size()) return Rescore(model, symbols, path);
  double best = kImpossible;
  for (path.push_back(0); path.back() < model.states.size(); ++path.back()) {
    best = std::max(best, BestOfAllPaths(model, symbols, path));
  }
  return best;
}

PathSink AppendTo(Path& path) {
  return [&path](std::span<const State> states) {
    path.insert(path.end(), states.begin(), states.end());
  };
}

TEST(OnlineViterbi, FindsTheBestOfAllPaths) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 600; ++trial) {
    SCOPED_TRACE(trial);
    const Shape shape = kShapes[trial % std::size(kShapes)];
    const HmmParameters parameters = RandomModel(shape, 1 + trial % 5, 3, random);
    const Symbols symbols = Arbitrary(parameters, 1 + random() % 5, random);
    const ScoreTables model(parameters);
    OnlineViterbi viterbi(model, 1 + random() % 4, "");
    Path path;
    const auto rest = std::span(symbols).subspan(1);
    const bool is_possible =
        viterbi.Start(symbols) && viterbi.Finish(rest, AppendTo(path)) == rest.size();
    const double best = BestOfAllPaths(parameters, symbols);
    ASSERT_EQ(is_possible, best != kImpossible);
    if (!is_possible) continue;
    ASSERT_EQ(path.size(), symbols.size());
    ASSERT_NEAR(Rescore(parameters, symbols, path), best, 1e-10);
    ASSERT_NEAR(LogProbability(BestScore(viterbi.scores())), best, 1e-10);
  }
}

// Around a ring of 40 states, paths take many blocks of 8 to meet.
TEST(OnlineViterbi, WritesEarlyEvenIfPathsMeetSlowly) {
  std::mt19937 random(2);
  HmmParameters parameters = RandomModel(Shape::kRing, 40, 6, random);
  parameters.emission = RandomModel(Shape::kExtreme, 40, 6, random).emission;
  const Symbols symbols = Sample(parameters, 10'001, random);
  const ScoreTables model(parameters);
  OnlineViterbi viterbi(model, 8, "");
  Path path;
  ASSERT_TRUE(viterbi.Start(symbols));
  for (size_t done = 1; done < symbols.size(); done += 100) {
    ASSERT_EQ(viterbi.Extend(std::span(symbols).subspan(done, 100), AppendTo(path)), 100);
  }
  EXPECT_GT(path.size(), symbols.size() / 2);
  viterbi.Finish({}, AppendTo(path));
  EXPECT_TRUE(path == Reference(parameters, symbols).path);
}

TEST(Draft, IsUsedOnlyIfTheModelForgetsItsStart) {
  std::mt19937 random(3);
  for (const Shape shape : {Shape::kDense, Shape::kIdentity}) {
    const HmmParameters parameters = RandomModel(shape, 5, 4, random);
    const Symbols symbols = Sample(parameters, 1000, random);
    const auto rest = std::span(symbols).subspan(1);
    const ScoreTables model(parameters);
    OnlineViterbi viterbi(model, 300, "");
    Draft draft;
    draft.Make(model, rest, viterbi);

    Path path;
    ASSERT_TRUE(viterbi.Start(symbols));
    const bool is_used = draft.Splice(rest, viterbi, AppendTo(path));
    EXPECT_EQ(is_used, shape == Shape::kDense);
    EXPECT_EQ(path.size() > 900, is_used);
    viterbi.Finish(is_used ? rest.last(0) : rest, AppendTo(path));
    const Reference expected(parameters, symbols);
    EXPECT_TRUE(path == expected.path);
    EXPECT_TRUE(viterbi.scores() == expected.rows.back());
  }
}

}  // namespace
}  // namespace latent::hmm
