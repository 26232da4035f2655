#include "lib/hmm/decode/decoders.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "lib/hmm/memory_source.h"
#include "tests/lib/hmm/random_model.h"
#include "tests/lib/hmm/viterbi/reference.h"
#include "tests/support/targets.h"
#include "tests/support/throws.h"

namespace latent::hmm {
namespace {

using formats::HmmParameters;

struct Answer {
  Path path;
  double score = 0;

  bool operator==(const Answer&) const = default;
};

Answer Expected(const HmmParameters& parameters, const Symbols& symbols) {
  if (symbols.empty()) return {};
  const Reference reference(parameters, symbols);
  if (reference.path.empty()) return {{}, kImpossible};
  return {reference.path, LogProbability(BestScore(reference.rows.back()))};
}

class Recorder final : public formats::SequenceWriter {
 public:
  void Begin(const formats::SequenceName& /*name*/) override { answers.emplace_back(); }
  void Append(std::span<const uint32_t> values, std::span<const float> /*confidences*/) override {
    answers.back().path.insert(answers.back().path.end(), values.begin(), values.end());
  }
  void End(const std::optional<formats::SequenceScores>& scores) override {
    answers.back().score = scores.value().path.value_or(scores.value().likelihood);
  }

  std::vector<Answer> answers;
};

class SkippingSource final : public MemorySource {
 public:
  using MemorySource::MemorySource;
  void Reject(const SymbolPlace& /*place*/, bool /*is_bad_symbol*/) override {}
  bool skips() const override { return true; }
};

class Decoding : public testing::Test {
 protected:
  void Prepare(HmmParameters parameters, const std::vector<Symbols>& sequences) {
    parameters_ = std::move(parameters);
    sequences_ = sequences;
    expected_.clear();
    for (const Symbols& symbols : sequences) expected_.push_back(Expected(parameters_, symbols));
  }

  std::vector<Answer> Decode(int threads, size_t chunk_size, bool skips = false,
                             decltype(&DecodePaths) decode = DecodePaths) const {
    MemorySource strict(sequences_);
    SkippingSource skipping(sequences_);
    Recorder recorder;
    data::Context context(threads);
    decode(Model(parameters_), skips ? skipping : strict, recorder,
           {.chunk_size = chunk_size, .scores = true}, context);
    return recorder.answers;
  }

  HmmParameters parameters_;
  std::vector<Symbols> sequences_;
  std::vector<Answer> expected_;
};

TEST_F(Decoding, EqualsTheReferenceAtAnyThreadCountAndChunkSize) {
  std::mt19937 random(5);
  for (const size_t states : {2, 3, 7, 37}) {
    for (const Shape shape : kShapes) {
      const HmmParameters parameters = RandomModel(shape, states, 4, random);
      std::vector<Symbols> sequences;
      for (const size_t length : {3, 0, 700, 1, 64, 300, 0}) {
        const bool arbitrary = shape != Shape::kTied && length >= 64 && length != 300;
        sequences.push_back((arbitrary ? Arbitrary : Sample)(parameters, length, random));
      }
      Prepare(parameters, sequences);
      for (const size_t chunk_size : {1, 7, 64, 500, 65536}) {
        for (const int threads : {1, 3}) {
          ASSERT_TRUE(Decode(threads, chunk_size) == expected_)
              << states << " states, shape " << static_cast<int>(shape) << ", chunks of "
              << chunk_size << ", " << threads << " threads";
        }
      }
    }
  }
}

TEST_F(Decoding, LongSequencesWithRunsOfMissingSymbols) {
  std::mt19937 random(6);
  for (const Shape shape : kShapes) {
    SCOPED_TRACE(static_cast<int>(shape));
    const HmmParameters parameters = RandomModel(shape, 3 + random() % 3, 4, random);
    Symbols symbols = (shape == Shape::kTied ? Sample : Arbitrary)(parameters, 140'000, random);
    std::fill_n(symbols.begin() + 20'000, 50'000, 4);
    Prepare(parameters, {symbols});
    EXPECT_TRUE(Decode(1, 65536) == expected_);
    EXPECT_TRUE(Decode(2, 65536) == expected_);
    EXPECT_TRUE(Decode(3, 3000) == expected_);
  }
}

TEST_F(Decoding, ManyShortSequencesOnEveryTarget) {
  std::mt19937 random(7);
  for (const size_t states : {2, 7, 15, 16}) {
    for (const Shape shape : {Shape::kDense, Shape::kTied, Shape::kExtreme, Shape::kIdentity}) {
      const HmmParameters parameters = RandomModel(shape, states, 4, random);
      std::vector<Symbols> sequences(200);
      for (Symbols& symbols : sequences) symbols = Sample(parameters, random() % 30, random);
      Prepare(parameters, sequences);
      test::ForEachTarget([&] { EXPECT_TRUE(Decode(1, 65536) == expected_) << states; });
    }
  }
}

TEST_F(Decoding, NamesTheFirstImpossibleSymbol) {
  std::mt19937 random(8);
  int impossible = 0;
  for (int trial = 0; trial < 120; ++trial) {
    const HmmParameters parameters = RandomModel(Shape::kTied, 2 + trial % 4, 5, random);
    const Symbols symbols = Arbitrary(parameters, 200, random);
    const size_t possible = Reference(parameters, symbols).rows.size();
    if (possible == symbols.size()) continue;
    ++impossible;
    Prepare(parameters, {{}, symbols});
    for (const size_t chunk_size : {1, 9, 1000}) {
      ASSERT_THAT([&] { Decode(1 + trial % 3, chunk_size); },
                  test::ThrowsWith(fmt::format("sequence 1, index {}: no path", possible)));
    }
  }
  EXPECT_GT(impossible, 30);
}

// After its first symbol, a sequence stays in one of two states, which both emit 2.
TEST_F(Decoding, PosteriorsSumOverPathsAndSkipImpossibleSequences) {
  const formats::Alphabet three = formats::Alphabet::Numbers(3);
  Prepare({three,
           three,
           {1, 0, 0},
           {{0, 0.75, 0.25}, {0, 1, 0}, {0, 0, 1}},
           {{1, 0, 0}, {0, 0.5, 0.5}, {0, 0, 1}}},
          {{0, 2}, {0, 0}, {}, {0, 2, 2}});
  EXPECT_THAT([&] { Decode(1, 64, false, DecodePosteriors); },
              test::ThrowsWith("sequence 1, index 1: no path"));
  const std::vector<Answer> answers = Decode(2, 64, /*skips=*/true, DecodePosteriors);
  ASSERT_EQ(answers.size(), 4);
  EXPECT_EQ(answers[0].path, (Path{0, 1}));
  EXPECT_DOUBLE_EQ(answers[0].score, std::log(0.375 + 0.25));
  EXPECT_TRUE(answers[1] == (Answer{{}, kImpossible}));
  EXPECT_TRUE(answers[2] == Answer());
  EXPECT_EQ(answers[3].path, (Path{0, 2, 2}));
  EXPECT_DOUBLE_EQ(answers[3].score, std::log(0.1875 + 0.25));
}

TEST_F(Decoding, WritesNoStateOfASkippedSequence) {
  std::mt19937 random(9);
  HmmParameters parameters = RandomModel(Shape::kDense, 3, 3, random);
  parameters.emission = {{0.5, 0.5, 0}, {0.2, 0.8, 0}, {0.9, 0.1, 0}};
  std::vector<Symbols> sequences;
  for (int i = 0; i < 300; ++i) {
    Symbols& symbols =
        sequences.emplace_back(Sample(parameters, i % 50 < 2 ? 6000 : 1 + i % 20, random));
    if (i % 3 == 0) symbols[i % 2 == 0 ? symbols.size() - 1 : random() % symbols.size()] = 2;
  }
  Prepare(parameters, sequences);
  for (const size_t chunk_size : {5, 2500, 65536}) {
    EXPECT_TRUE(Decode(1, chunk_size, /*skips=*/true) == expected_);
    EXPECT_TRUE(Decode(3, chunk_size, /*skips=*/true) == expected_);
  }
}

}  // namespace
}  // namespace latent::hmm
