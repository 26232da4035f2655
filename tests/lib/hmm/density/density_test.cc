#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "formats/hmm/hmm_json.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/density/scaling_kernels.h"
#include "lib/hmm/forward_backward/lattice.h"
#include "lib/hmm/memory_source.h"
#include "lib/hmm/train/baum_welch.h"
#include "tests/lib/hmm/density/reference.h"
#include "tests/support/targets.h"

namespace latent::hmm {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

struct Answer final : formats::SequenceWriter {
  void Append(std::span<const uint32_t> values, std::span<const float> confidences) override {
    states.insert(states.end(), values.begin(), values.end());
    probabilities.insert(probabilities.end(), confidences.begin(), confidences.end());
  }
  void End(const std::optional<formats::SequenceScores>& given) override { scores = given.value(); }

  std::vector<State> states;
  std::vector<double> probabilities;
  formats::SequenceScores scores;
};

class Densities : public testing::TestWithParam<DensityShape> {
 protected:
  Frames FramesOf(std::span<const double> values) const {
    return Frames::OfValues(values, GetParam().columns);
  }

  template <class Decoder>
  Answer Decode(Decoder decode, std::span<const double> values, int threads,
                size_t chunk_size = 1 << 16) const {
    data::Context context(threads);
    MemorySource source({FramesOf(values)});
    Answer answer;
    decode(Model(model), source, answer,
           {.chunk_size = chunk_size, .scores = true, .all_probabilities = true, .best_path = true},
           context);
    return answer;
  }

  std::string Train(std::span<const double> values, int threads) const {
    data::Context context(threads);
    MemorySource source({FramesOf(values)});
    const Observations observations(source, GetParam().type, model.density.value().columns, "in",
                                    context);
    std::string json;
    TrainOptions options{.init = model, .iterations = 4};
    options.on_kept = [](const std::vector<double>& history, bool /*has_converged*/) {
      for (size_t i = 1; i < history.size(); ++i) EXPECT_GE(history[i], history[i - 1] - 1e-5);
    };
    formats::WriteHmmJson(TrainBaumWelch(observations, options, context).model,
                          [&](std::string_view more) { json += more; });
    return json;
  }

  std::mt19937 random{7};
  formats::HmmParameters model = RandomDensityModel(GetParam(), random);
};

// The spread of 100 puts states thousands of nats apart, and that of 1,000 takes Poisson's counts
// past the table of factorials.
INSTANTIATE_TEST_SUITE_P(Shapes, Densities,
                         testing::ValuesIn(std::vector<DensityShape>{
                             {Type::kGaussian, 1, 2},
                             {Type::kGaussian, 2, 1},
                             {Type::kGaussian, 3, 1, false, 100},
                             {Type::kGaussian, 9, 3},
                             {Type::kGaussian, 4, 4, true},
                             {Type::kGaussian, 5, 2, true, 100},
                             {Type::kGaussian, 3, 1, false, 100, true},
                             {Type::kGaussian, 20, 2, false, 2, true},
                             {Type::kPoisson, 4, 2},
                             {Type::kPoisson, 3, 1, false, 1000},
                             {Type::kBernoulli, 10, 11},
                             {Type::kLikelihoods, 37, 37},
                             {Type::kLogLikelihoods, 2, 2}}),
                         [](const auto& each) { return std::to_string(each.index); });

TEST_P(Densities, DecodeAsTheTextbookDoesOnEveryTarget) {
  for (const size_t length : {1, 7, 331}) {
    const std::vector<double> values = RandomValues(model, length, random);
    const DensityReference expected(model, values);
    const double tolerance = 1e-9 + 1e-11 * std::abs(expected.path_score);
    std::optional<std::pair<double, double>> first;
    test::ForEachTarget([&] {
      const Answer path = Decode(DecodePaths, values, 1);
      EXPECT_EQ(path.states, expected.path);
      EXPECT_NEAR(path.scores.path.value(), expected.path_score, tolerance);
      EXPECT_NEAR(path.scores.likelihood, expected.likelihood, tolerance);
      const std::pair scores(path.scores.path.value(), path.scores.likelihood);
      EXPECT_EQ(scores, first.value_or(scores));
      first = scores;

      const Answer smoothed = Decode(DecodePosteriors, values, 1);
      EXPECT_EQ(smoothed.states, expected.path);
      EXPECT_THAT(smoothed.probabilities, Pointwise(DoubleNear(1e-7), expected.smoothed));
      EXPECT_THAT(Decode(DecodeFiltered, values, 1).probabilities,
                  Pointwise(DoubleNear(1e-7), expected.filtered));
    });
  }
}

TEST_P(Densities, ALongSequenceHasOneAnswerHoweverItIsDivided) {
  const std::vector<double> values =
      RandomValues(model, GetParam().states > 8 ? 20'000 : 70'000, random);
  const Answer alone = Decode(DecodePaths, values, 1);
  for (const size_t chunk_size : {97, 5000}) {
    const Answer shared = Decode(DecodePaths, values, 3, chunk_size);
    EXPECT_TRUE(shared.states == alone.states);
    EXPECT_EQ(shared.scores.path, alone.scores.path);
  }
  const Answer smoothed = Decode(DecodePosteriors, values, 3);
  EXPECT_TRUE(smoothed.states == alone.states);
  EXPECT_NEAR(smoothed.scores.likelihood / alone.scores.likelihood, 1, 1e-11);
  EXPECT_TRUE(smoothed.probabilities == Decode(DecodePosteriors, values, 1).probabilities);
  EXPECT_EQ(Train(values, 1), Train(values, 3));
}

TEST_P(Densities, TrainToTheSameBytesOnEveryTarget) {
  const std::vector<double> values = RandomValues(model, 1001, random);
  const std::string expected = Train(values, 1);
  test::ForEachTarget([&] { EXPECT_EQ(Train(values, 1), expected); });
}

// Without its codebook, the same data is trained frame by frame.
TEST(DensityCodebook, ChangesNoFit) {
  for (const DensityShape shape : {DensityShape{Type::kBernoulli, 10, 4},
                                   {Type::kPoisson, 3, 1, false, 300},
                                   {Type::kPoisson, 3, 1, false, 300, true},
                                   {Type::kPoisson, 30, 1, false, 4, true}}) {
    std::mt19937 random(1);
    const auto model = RandomDensityModel(shape, random);
    const std::vector<double> values = RandomValues(model, 20'000, random);
    data::Context context(2);
    MemorySource source({Frames::OfValues(values, shape.columns)});
    Observations observations(source, shape.type, model.density.value().columns, "in", context);
    ASSERT_FALSE(observations.codebook().empty());
    const Trained coded = TrainBaumWelch(observations, {.init = model, .iterations = 2}, context);
    observations.sequences.Expand(observations.codebook(), 1 << 10, "");
    observations.distinct_rows.clear();
    const Trained plain = TrainBaumWelch(observations, {.init = model, .iterations = 2}, context);
    EXPECT_NEAR(coded.log_likelihood / plain.log_likelihood, 1, 1e-11);
    EXPECT_THAT(coded.model.density.value().means,
                Pointwise(DoubleNear(1e-7), plain.model.density.value().means));
  }
}

TEST(DensityCodebook, IsGivenUpOnceThereAreTooManyRows) {
  std::vector<double> counts(200'000, 7);
  std::iota(counts.begin() + 100'000, counts.end(), 0);
  data::Context context;
  MemorySource source({Frames::OfValues(counts, 1)});
  const Observations observations(source, Type::kPoisson, formats::Alphabet::Numbers(1), "in",
                                  context);
  std::vector<Word> words;
  EXPECT_TRUE(observations.sequences.Read(0, counts.size(), words).bytes() ==
              formats::AsBytes(std::span(counts)));
}

TEST(DensityKernels, TheirLogarithmAndPowerAreGoodToTheLastDigits) {
  const DensityTables tables({.type = Type::kLikelihoods, .columns = formats::Alphabet::Numbers(2)},
                             2);
  std::vector<double> values = {0,          1, 5e-324, 1e-320, 1e300, 1e299, std::numbers::sqrt2,
                                1 + 0x1p-52};
  std::mt19937 random(1);
  while (values.size() < 2 * Tile::kFrames)
    values.push_back(std::exp(std::normal_distribution<double>(0, 3)(random)));
  test::ForEachTarget([&] {
    Tile tile;
    tile.Load(tables, Frames::OfValues(values, 2));
    tile.Evaluate(tables);
    for (size_t i = 0; i < values.size(); ++i)
      EXPECT_DOUBLE_EQ(tile.Cells(i % 2)[i / 2], std::log(values[i]));
    std::vector<double> rows(values.size());
    WriteProbabilities(tile, 2, -432, 2, rows.data());
    for (size_t i = 8; i < values.size(); i += 2) {
      EXPECT_NEAR(rows[i] / rows[i + 1] / (values[i] / values[i + 1]), 1, 1e-14);
      EXPECT_THAT(std::max(rows[i], rows[i + 1]), testing::AllOf(testing::Gt(0.5), testing::Le(1)));
    }
  });
}

TEST(DensityKernels, FarStatesOfAMixingModelNeedNoExtendedFloats) {
  std::mt19937 random(1);
  for (const bool is_chain : {false, true}) {
    const auto model = RandomDensityModel({Type::kGaussian, 3, 1, false, 100, is_chain}, random);
    const std::vector<double> values = RandomValues(model, 1000, random);
    const ProbTables tables(model);
    Emitter emitter(tables);
    const Emissions emissions = emitter.Emit(Frames::OfValues(values, 1), &tables.start);
    EXPECT_EQ(emissions.extended != nullptr, is_chain);
    if (is_chain) continue;
    const RangeWatch range;
    Lattice<double>(tables).Sweep(Direction::kForward, emissions, tables.start);
    EXPECT_FALSE(range.WasExceeded());
  }
}

}  // namespace
}  // namespace latent::hmm
