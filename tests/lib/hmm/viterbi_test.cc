#include "lib/hmm/viterbi.h"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "formats/symbol_text.h"
#include "lib/hmm/kernels.h"
#include "lib/hmm/stitcher.h"
#include "tests/lib/hmm/random_model.h"
#include "tests/support/sandbox.h"
#include "tests/support/targets.h"
#include "tests/support/throws.h"

namespace latent::hmm {
namespace {

using formats::HmmParameters;
using Path = std::vector<State>;
using Symbols = std::vector<Symbol>;

WideScore ScoreOf(double probability) {
  return probability == 0 ? kWideImpossible : std::llround(std::log(probability) * kScoreScale);
}

WideScore Plus(WideScore a, WideScore b) {
  return a == kWideImpossible || b == kWideImpossible ? kWideImpossible : a + b;
}

// The textbook algorithm with back-pointers, in one pass and without shifts.
struct Reference {
  Reference(const HmmParameters& model, const Symbols& symbols) {
    const size_t states = model.states.size();
    std::vector<Scores> into(states);
    for (const formats::Distribution& row : model.transition) {
      for (State to = 0; to < states; ++to) into[to].push_back(ScoreOf(row[to]));
    }
    std::vector<Path> predecessors;
    Scores arrivals(states);
    for (const Symbol symbol : symbols) {
      Scores row(states);
      Path& best = predecessors.emplace_back(states);
      for (State to = 0; to < states; ++to) {
        for (State from = 0; from < states; ++from) {
          arrivals[from] =
              rows.empty() ? ScoreOf(model.start[to]) : Plus(rows.back()[from], into[to][from]);
        }
        best[to] = BestState(arrivals);
        row[to] = Plus(arrivals[best[to]], ScoreOf(model.emission[to][symbol]));
      }
      if (row[BestState(row)] == kWideImpossible) return;
      rows.push_back(row);
    }
    path.assign(symbols.size(), rows.empty() ? 0 : BestState(rows.back()));
    for (size_t i = path.size(); i > 1; --i) path[i - 2] = predecessors[i - 1][path[i - 1]];
  }

  std::vector<Scores> rows;  // For as many symbols as are possible.
  Path path;                 // If they all are.
};

double LogProbability(const HmmParameters& model, const Symbols& symbols, const Path& path) {
  double sum = 0;
  for (size_t i = 0; i < path.size(); ++i) {
    sum += std::log(i == 0 ? model.start[path[0]] : model.transition[path[i - 1]][path[i]]);
    sum += std::log(model.emission[path[i]][symbols[i]]);
  }
  return sum;
}

double BestOfAllPaths(const HmmParameters& model, const Symbols& symbols, Path path = {}) {
  if (path.size() == symbols.size()) return LogProbability(model, symbols, path);
  double best = kImpossible;
  for (path.push_back(0); path.back() < model.states.size(); ++path.back()) {
    best = std::max(best, BestOfAllPaths(model, symbols, path));
  }
  return best;
}

// Symbols that the model may find very unlikely, or impossible.
Symbols Arbitrary(const HmmParameters& model, size_t length, std::mt19937& random) {
  Symbols symbols(length);
  for (Symbol& symbol : symbols) symbol = random() % model.symbols.size();
  return symbols;
}

std::string Line(const std::vector<uint32_t>& values) {
  return fmt::format("{}\n", fmt::join(values, " "));
}

TEST(ViterbiKernels, EqualTheReferenceOnEveryTarget) {
  std::mt19937 random(1);
  for (const size_t states : {1, 2, 3, 4, 5, 8, 9, 23, 24, 25, 33, 67}) {
    for (const Shape shape : {Shape::kDense, Shape::kSticky, Shape::kTied, Shape::kPeriodic}) {
      SCOPED_TRACE(fmt::format("{} states, shape {}", states, static_cast<int>(shape)));
      const HmmParameters parameters = RandomModel(shape, states, 3, random);
      const Symbols symbols = Sample(parameters, 61, random);
      const Reference expected(parameters, symbols);
      const Model model(parameters);
      test::ForEachTarget([&] {
        simd::AlignedArray<double> rows(symbols.size() * model.stride);
        std::transform(model.start.begin(), model.start.end(), model.Emission(symbols[0]),
                       rows.begin(), std::plus());
        ForwardRows(model, std::span(symbols).subspan(1), rows.data());
        for (size_t i = 0; i < symbols.size() * states; ++i) {
          const double actual = rows[i / states * model.stride + i % states];
          ASSERT_TRUE(Widen(actual) == expected.rows[i / states][i % states]) << "cell " << i;
        }
        Path path(symbols.size(), expected.path.back());
        TraceRows(model, rows.data(), path);
        EXPECT_EQ(path, expected.path);
      });
    }
  }
}

TEST(Trellis, FindsTheBestOfAllPaths) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const HmmParameters parameters = RandomModel(kShapes[trial % 8], 1 + trial % 5, 3, random);
    const Symbols symbols = Arbitrary(parameters, 1 + random() % 5, random);
    const Model model(parameters);
    Path path(symbols.size());
    const bool possible = Trellis(model).Decode(symbols, path) == symbols.size();
    const double best = BestOfAllPaths(parameters, symbols);
    ASSERT_EQ(possible, best != kImpossible) << "trial " << trial;
    if (!possible) continue;
    ASSERT_NEAR(LogProbability(parameters, symbols, path), best, 1e-10) << "trial " << trial;
  }
}

TEST(Trellis, KeepsHugeGapsExact) {
  std::mt19937 random(3);
  const HmmParameters parameters{.states = formats::Alphabet::Numbers(2),
                                 .symbols = formats::Alphabet::Numbers(2),
                                 .start = {0.5, 0.5},
                                 .transition = {{1, 0}, {0, 1}},
                                 .emission = {{0.3, 0.7}, {1e-100, 1}}};
  const Symbols symbols = Arbitrary(parameters, 5000, random);
  const Scores expected = Reference(parameters, symbols).rows.back();
  const Model model(parameters);
  Trellis trellis(model);
  Scores scores;
  trellis.CopyRow(trellis.Fill({}, symbols), scores);
  EXPECT_TRUE(scores == (Scores{0, expected[1] - expected[0]}));
}

TEST(Stitcher, UsesDraftsAndWritesEarlyWhenPathsMeet) {
  std::mt19937 random(4);
  const HmmParameters parameters = RandomModel(Shape::kDense, 5, 4, random);
  const Symbols symbols = Sample(parameters, 1000, random);
  const Model model(parameters);
  Trellis trellis(model);
  Draft draft;
  draft.Make(trellis, Scores(model.states, 0), symbols);
  ASSERT_GT(draft.settled.size(), 900);
  const State mark = draft.settled[500] = (draft.settled[500] + 1) % 5;

  std::string text;
  formats::SymbolTextWriter writer([&](std::string_view bytes) { text += bytes; },
                                   parameters.states);
  ASSERT_EQ(Stitcher(model, writer).Extend(symbols, &draft), std::nullopt);
  ASSERT_EQ(text.size(), 2 * draft.settled.size() - 1);
  EXPECT_EQ(text[2 * 500], '0' + mark);
}

class Decoding : public test::Sandbox {
 protected:
  // Of the file "in".
  std::string Decode(const HmmParameters& parameters, int threads, size_t chunk_size) const {
    std::string text;
    data::SequenceReader reader({Path("in")}, data::SymbolCoder::Fixed(parameters.symbols), {});
    formats::SymbolTextWriter writer([&](std::string_view bytes) { text += bytes; },
                                     parameters.states);
    data::Observer observer;
    DecodeSequences(parameters, reader, writer, {threads, chunk_size}, observer);
    return text;
  }
};

TEST_F(Decoding, EqualsTheReferenceAtAnyThreadCountAndChunkSize) {
  std::mt19937 random(5);
  for (const size_t states : {2, 3, 7, 37}) {
    for (const Shape shape : kShapes) {
      const HmmParameters parameters = RandomModel(shape, states, 4, random);
      std::string input;
      std::string expected;
      for (const size_t length : {3, 0, 700, 1, 64, 300, 0}) {
        const bool arbitrary = shape != Shape::kTied && length >= 64 && length != 300;
        const Symbols symbols = (arbitrary ? Arbitrary : Sample)(parameters, length, random);
        input += Line(symbols);
        expected += Line(Reference(parameters, symbols).path);
      }
      Write("in", input);
      for (const size_t chunk_size : {1, 7, 64, 500, 65536}) {
        for (const int threads : {1, 3}) {
          ASSERT_EQ(Decode(parameters, threads, chunk_size), expected)
              << states << " states, shape " << static_cast<int>(shape) << ", chunks of "
              << chunk_size << ", " << threads << " threads";
        }
      }
    }
  }
}

TEST_F(Decoding, SettlesABacklogOfManyBlocks) {
  std::mt19937 random(6);
  for (const Shape shape : {Shape::kPeriodic, Shape::kLeftToRight}) {
    const HmmParameters parameters = RandomModel(shape, 6, 4, random);
    const Symbols symbols = Arbitrary(parameters, 3 * LongestBlock(Model(parameters)) + 5, random);
    Write("in", Line(symbols));
    const std::string expected = Line(Reference(parameters, symbols).path);
    EXPECT_TRUE(Decode(parameters, 1, 65536) == expected);
    EXPECT_TRUE(Decode(parameters, 2, 1000) == expected);
  }
}

TEST_F(Decoding, NamesTheFirstImpossibleSymbol) {
  std::mt19937 random(7);
  int impossible = 0;
  for (int trial = 0; trial < 120; ++trial) {
    const HmmParameters parameters = RandomModel(Shape::kTied, 2 + trial % 4, 5, random);
    const Symbols symbols = Arbitrary(parameters, 200, random);
    const size_t possible = Reference(parameters, symbols).rows.size();
    if (possible == symbols.size()) continue;
    ++impossible;
    Write("in", "\n" + Line(symbols));
    for (const size_t chunk_size : {1, 9, 1000}) {
      ASSERT_THAT([&] { Decode(parameters, 1 + trial % 3, chunk_size); },
                  test::ThrowsWith(fmt::format("in:2: position {}: impossible", possible + 1)));
    }
  }
  EXPECT_GT(impossible, 30);
}

}  // namespace
}  // namespace latent::hmm
