#include "lib/hmm/train/baum_welch.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "lib/hmm/forward_backward/likelihood.h"
#include "lib/hmm/memory_source.h"
#include "tests/lib/hmm/random_model.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;
using formats::Distribution;
using formats::HmmParameters;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

HmmParameters Model(std::vector<Distribution> transition, std::vector<Distribution> emission) {
  const size_t states = transition.size();
  return {Alphabet::Numbers(states), Alphabet::Numbers(emission[0].size()),
          std::vector(states, 1.0 / states), std::move(transition), std::move(emission)};
}

// Two stretches of DNA whose bases differ a little, as in phage lambda.
HmmParameters Mosaic() {
  return Model({{0.9997, 0.0003}, {0.0003, 0.9997}},
               {{0.28, 0.21, 0.19, 0.32}, {0.24, 0.25, 0.3, 0.21}});
}

class BaumWelch : public testing::Test, data::Observer {
 protected:
  void Draw(const HmmParameters& truth, size_t length) {
    std::mt19937 random(1);
    symbols_ = Sample(truth, length, random);
    alphabet_ = truth.symbols;
  }

  HmmParameters Train(const TrainOptions& options, int threads = 1) {
    data::Context context(threads, this);
    MemorySource source(MemorySource::Sequences{symbols_});
    notes_.clear();
    return TrainBaumWelch(Observations(source, alphabet_, "in", context), options, context).model;
  }

  double LogLikelihood(const HmmParameters& model) const {
    const ProbTables tables(model);
    Likelihood likelihood(tables);
    likelihood.Extend(symbols_);
    return likelihood.Finish();
  }

  void Note(std::string_view message) override { (notes_ += message) += '\n'; }
  void Warn(std::string_view message) override { ADD_FAILURE() << message; }

  Alphabet alphabet_;
  Symbols symbols_;
  std::string notes_;
};

TEST_F(BaumWelch, FindsStatesThatAlternateAtEverySeed) {
  for (const HmmParameters& truth : {Model({{0, 1}, {1, 0}}, {{1, 0}, {0, 1}}),
                                     Model({{0.1, 0.9}, {0.9, 0.1}}, {{0.7, 0.3}, {0.3, 0.7}})}) {
    Draw(truth, 500);
    for (uint64_t seed = 0; seed < 10; ++seed) {
      EXPECT_GT(LogLikelihood(Train({.states = 2, .seed = seed})), LogLikelihood(truth)) << seed;
    }
  }
}

TEST_F(BaumWelch, ChecksItsOptionsAndItsData) {
  Draw(Mosaic(), 10);
  for (const TrainOptions& options : {TrainOptions{}, TrainOptions{.states = 2, .tolerance = NAN},
                                      TrainOptions{.states = 3, .init = Mosaic()}})
    EXPECT_THROW(Train(options), formats::OptionError);
  symbols_ = {0};
  EXPECT_THAT([&] { Train({.states = 2}); }, testing::ThrowsMessage<data::DataError>(
                                                 testing::EndsWith("no transition can be learnt")));
}

TEST_F(BaumWelch, FindsLongSegments) {
  Draw(Mosaic(), 20'000);
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const HmmParameters model = Train({.states = 2, .restarts = seed % 2 * 4, .seed = seed});
    EXPECT_GT(LogLikelihood(model), LogLikelihood(Mosaic())) << seed;
    EXPECT_GT(model.transition[0][0], 0.999) << seed;
  }
}

TEST_F(BaumWelch, ChoosesOnASubsampleOfLongInputWithoutLosingRareSymbols) {
  const HmmParameters truth = Model({{0.98, 0.02}, {0.05, 0.95}}, {{0.8, 0.2, 0}, {0.1, 0.9, 0}});
  Draw(truth, 600'000);
  symbols_[20'000] = 2;  // Between the first two stretches of the subsample.
  const HmmParameters model = Train({.states = 2});
  EXPECT_THAT(notes_, HasSubstr("on a subsample"));
  const State first = model.emission[0][0] > 0.5 ? 0 : 1;
  EXPECT_THAT(model.emission[first].Dense(), Pointwise(DoubleNear(0.005), {0.8, 0.2, 0.0}));
  EXPECT_GT(model.emission[0][2] + model.emission[1][2], 1e-6);
  EXPECT_EQ(Train({.states = 2}, 3).emission, model.emission);
}

TEST_F(BaumWelch, GoesOnUntilItHasConvergedUnlessTheIterationsAreGiven) {
  Draw(Model({{1}}, {{0.25, 0.25, 0.25, 0.25}}), 1000);
  std::string report;
  std::mt19937 random(1);
  TrainOptions options{.init = RandomModel(Shape::kDense, 4, 4, random), .tolerance = 1e-9};
  options.report = [&](std::string_view line) { report += line; };
  Train(options);
  EXPECT_GT(std::ranges::count(report, '\n'), 502);
  EXPECT_THAT(report, testing::EndsWith("yes\n"));

  report.clear();
  options.iterations = 3;
  Train(options);
  EXPECT_EQ(std::ranges::count(report, '\n'), 5);
}

TEST_F(BaumWelch, MomentumShortensASlowClimbAndNeverLosesLikelihood) {
  Draw(Model({{1}}, {{0.25, 0.25, 0.25, 0.25}}), 1000);
  const auto climb = [&](uint32_t iterations) {
    std::vector<double> likelihoods;
    const auto report = [&](std::string_view line) {
      const std::string third(line.substr(line.find('\t', 2) + 1));
      if (line.starts_with('1')) likelihoods.push_back(std::stod(third));
    };
    Train({.states = 4,
           .restarts = 1,
           .iterations = iterations,
           .tolerance = 1e-6,
           .report = report});
    return likelihoods;
  };
  const std::vector<double> likelihoods = climb(0);
  EXPECT_TRUE(std::ranges::is_sorted(likelihoods));
  EXPECT_LT(2 * likelihoods.size(), climb(100'000).size());
}

TEST_F(BaumWelch, RestartsKeepTheMeaningAndTheZerosOfAnInitialModel) {
  Draw(Model({{0.95, 0.05}, {0.05, 0.95}}, {{0.9, 0.1, 0}, {0.1, 0.7, 0.2}}), 400);
  // Its states differ less than a perturbation moves them.
  const HmmParameters initial = Model({{0.9, 0.1, 0}, {0.1, 0.8, 0.1}, {0, 0.8, 0.2}},
                                      {{0.51, 0.49, 0}, {0.49, 0.51, 0}, {0, 0, 1}});
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const HmmParameters model = Train({.init = initial, .restarts = 6, .seed = seed});
    EXPECT_GT(model.emission[0][0], model.emission[1][0] + 0.5) << seed;
    EXPECT_EQ(model.transition[0][2] + model.transition[2][0] + model.emission[0][2], 0) << seed;
  }
}

TEST_F(BaumWelch, SeparatesTheStatesOfASymmetricModel) {
  const HmmParameters truth = Model({{0.95, 0.05}, {0.05, 0.95}}, {{0.9, 0.1}, {0.1, 0.9}});
  Draw(truth, 400);
  HmmParameters stationary = Model({{0.9, 0.1}, {0.2, 0.8}}, {{0.5, 0.5}, {0.5, 0.5}});
  stationary.start = {2.0 / 3, 1.0 / 3};
  for (const HmmParameters& initial :
       {Model({{0.5, 0.5}, {0.5, 0.5}}, {{0.5, 0.5}, {0.5, 0.5}}), stationary,
        Model({{0.9, 0.1, 0}, {0, 0.9, 0.1}, {0.1, 0, 0.9}}, {3, Distribution{0.3, 0.7}})}) {
    EXPECT_GT(LogLikelihood(Train({.init = initial})), LogLikelihood(truth) - 10);
  }
  Train({.init = truth});
  EXPECT_THAT(notes_, testing::Not(HasSubstr("start 2")));
}

TEST_F(BaumWelch, WhatAnInitialModelAllowsStaysPossible) {
  // Each state has a symbol of its own, and the last never occurs.
  const Distribution even = {0.25, 0.25, 0.5};
  alphabet_ = Alphabet::Numbers(4);
  symbols_ = {0, 0, 1, 1, 1};
  const HmmParameters model =
      Train({.init = Model({even, even, even}, {{0.7, 0, 0, 0.3}, {0, 1, 0, 0}, {0, 0, 1, 0}})});
  EXPECT_THAT(model.emission[0].Dense(),
              Pointwise(DoubleNear(1e-9), {20.0 / 21, 0., 0., 1.0 / 21}));
  symbols_ = {2, 1, 0, 3, 2};
  EXPECT_TRUE(std::isfinite(LogLikelihood(model)));
}

}  // namespace
}  // namespace latent::hmm
