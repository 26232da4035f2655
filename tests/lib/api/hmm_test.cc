// The installed Hmm gives the answers of the tools.
#include "lib/api/hmm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <future>
#include <iterator>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/hmm_sandbox.h"
#include "tests/support/throws.h"

namespace latent {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;
using Batch = std::vector<Hmm::Sequence>;

Batch Split(const std::string& text) {
  Batch batch;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    batch.emplace_back(std::istream_iterator<std::string>(words),
                       std::istream_iterator<std::string>());
  }
  return batch;
}

// As hmm-viterbi --scores writes the first two columns, for a model whose states are numbers.
std::string Lines(const std::vector<Hmm::Path>& paths) {
  std::string text;
  for (const Hmm::Path& path : paths)
    text += fmt::format("{}\t{}\n", fmt::join(path.states, " "), path.log_probability);
  return text;
}

Hmm::Numbered Joined(const Batch& batch) {
  Hmm::Numbered numbered;
  for (const Hmm::Sequence& sequence : batch) {
    for (const std::string& name : sequence) numbered.symbols.push_back(std::stoul(name));
    numbered.lengths.push_back(sequence.size());
  }
  return numbered;
}

// Two states that each keep to a symbol of their own, and a third symbol that neither emits.
Hmm Separate() { return Hmm::FromParameters({{{0.5, 0.5}, {1, 0, 0, 1}, {1, 0, 0, 0, 1, 0}}}); }

class HmmInterface : public test::HmmSandbox {
 protected:
  HmmInterface() {
    Output(
        "for length in 1 0 2 40 5000 150000 3; do hmm-sample numbered.json -l $length; done >in");
    batch_ = Split(Read("in"));
  }

  // Only the tool records its flags.
  std::string TrainedBy(const std::string& command) const {
    const std::string json = Output(command);
    return json.substr(0, json.find(",\n  \"provenance\"")) + "\n}\n";
  }

  std::string PathsOfTheTool() const {
    return Output("hmm-viterbi numbered.json in --scores | cut -f 1,2");
  }

  const Hmm numbered_{Path("numbered.json")};
  Batch batch_;
  Context alone_;
};

TEST_F(HmmInterface, NumberedSequencesGetTheAnswersOfNamedOnesJoined) {
  Context three({.threads = 3});
  const Hmm::Numbered numbered = Joined(batch_);
  Hmm::Path expected{};
  for (const auto& [states, log_probability] : numbered_.Decode(batch_, alone_)) {
    expected.states.insert(expected.states.end(), states.begin(), states.end());
    expected.log_probability += log_probability;
  }
  EXPECT_TRUE(Lines({numbered_.DecodeNumbered(numbered, three)}) == Lines({expected}));

  const Hmm::Posteriors best = numbered_.DecodeNumberedPosteriors(numbered, three);
  const auto [probabilities, log_likelihood] = numbered_.Smooth(numbered, three);
  EXPECT_NEAR(log_likelihood, best.log_likelihood, 1e-6);
  EXPECT_NEAR(numbered_.LogLikelihood(numbered, three), log_likelihood, 1e-6);
  const size_t states = numbered_.States().size();
  ASSERT_EQ(probabilities.size(), states * numbered.symbols.size());
  for (size_t t = 0; t < numbered.symbols.size(); ++t) {
    const double* row = &probabilities[t * states];
    ASSERT_NEAR(row[best.states[t]], best.probabilities[t], 1e-6) << t;
    ASSERT_NEAR(std::accumulate(row, row + states, 0.0), 1, 1e-9) << t;
  }
}

TEST_F(HmmInterface, RefusesNumberedSequencesThatDoNotFit) {
  for (const Hmm::Numbered& bad :
       std::vector<Hmm::Numbered>{{{0, 3}, {2}}, {{0, 0}, {1}}, {{0, 0}, {1, 2}}, {{0}, {1, 1}}})
    EXPECT_THROW(Separate().LogLikelihood(bad, alone_), std::invalid_argument);
  const Hmm::Numbered impossible{{0, 1, 1, 0}, {1, 3}};
  EXPECT_EQ(Separate().LogLikelihood(impossible, alone_), -INFINITY);
  EXPECT_THAT([&] { Separate().Smooth(impossible, alone_); },
              ThrowsWith<std::domain_error>("sequence 1, index 2"));
}

TEST_F(HmmInterface, ParametersGoOutAndComeBack) {
  Hmm::Parameters parameters = numbered_.ToParameters();
  EXPECT_EQ(Hmm::FromParameters(parameters).ToBytes(), numbered_.ToBytes());
  parameters = Separate().ToParameters();
  EXPECT_THAT(parameters.probabilities.emission, ElementsAre(1, 0, 0, 0, 1, 0));
  parameters.symbols = {"A", "C", "G"};
  EXPECT_EQ(Hmm::FromParameters(parameters).ToParameters().symbols, parameters.symbols);
  for (const Hmm::Parameters& bad :
       std::vector<Hmm::Parameters>{{},
                                    {{{1}, {1}, {}}},
                                    {{{1}, {1, 0}, {1}}},
                                    {{{1}, {1}, {NAN}}},
                                    {{{1, 0}, {1, 0, 0, 1}, {1, 1, 1}}},
                                    {{{1}, {1}, {1, 0}}, {}, {"A", "A"}}})
    EXPECT_THROW(Hmm::FromParameters(bad), std::runtime_error);
}

TEST_F(HmmInterface, DrawsTheSampleOfHmmSample) {
  EXPECT_EQ(fmt::format("{}\n", fmt::join(numbered_.Draw(300, 7, alone_).symbols, " ")),
            Output("hmm-sample numbered.json -l 300 --seed 7"));
  const auto [symbols, states, values] = Separate().Draw(5, 0, alone_);
  EXPECT_EQ(symbols, states);
}

TEST_F(HmmInterface, DrawingEveryPartTrainsAsFromScratch) {
  Output("hmm-sample numbered.json -l 400 -n 3 >few");
  std::vector<double> history;
  std::string report;
  const Hmm::Numbered few = Joined(Split(Read("few")));
  const Hmm trained = Hmm::TrainNumbered(
      few,
      {.init = &numbered_,
       .seed = 3,
       .report = [&](std::string_view lines) { report += lines; },
       .drawn = {true, true, true},
       .on_kept = [&](const std::vector<double>& kept, bool /*converged*/) { history = kept; }},
      alone_);
  EXPECT_EQ(trained.ToBytes(),
            TrainedBy(fmt::format("hmm-train few --states {} --seed 3 --report r",
                                  numbered_.States().size())));
  EXPECT_TRUE(report == Read("r"));
  EXPECT_NEAR(history.back(), trained.LogLikelihood(few, alone_), 1e-6);
}

TEST_F(HmmInterface, KeepsFixedPartsAndAddsPseudocounts) {
  const Hmm init = Hmm::FromParameters({{{0.5, 0.5}, {0.5, 0.5, 0, 1}, {1, 0, 0, 0, 0.5, 0.5}}});
  const Hmm::Numbered seen{{0, 0, 0, 1, 1}, {5}};
  const Hmm::Tables counted =
      Hmm::TrainNumbered(seen,
                         {.init = &init,
                          .iterations = 2,
                          .pseudocounts = {{1, 2}, {1, 0, 5, 5}, {9, 9, 9, 9, 1, 1}}},
                         alone_)
          .ToParameters()
          .probabilities;
  const auto near = [](const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-12), expected);
  };
  EXPECT_THAT(counted.start, near({0.5, 0.5}));
  EXPECT_THAT(counted.transition, near({0.75, 0.25, 0, 1}));
  EXPECT_THAT(counted.emission, near({1, 0, 0, 0, 0.75, 0.25}));

  for (const bool is_drawn : {false, true}) {
    const Hmm::Tables held = Hmm::TrainNumbered(seen,
                                                {.init = &init,
                                                 .restarts = 3,
                                                 .drawn = {.emission = is_drawn},
                                                 .fixed = {.start = true, .transition = true}},
                                                alone_)
                                 .ToParameters()
                                 .probabilities;
    EXPECT_THAT(held.start, near({0.5, 0.5}));
    EXPECT_THAT(held.transition, near({0.5, 0.5, 0, 1}));
    EXPECT_NEAR(held.emission[5], 0, 0.1);
  }
  EXPECT_THROW(Hmm::TrainNumbered(seen, {.init = &init, .pseudocounts = {{1}}}, alone_),
               std::invalid_argument);
  EXPECT_THROW(Hmm::TrainNumbered(seen, {.states = 2}, alone_), std::invalid_argument);
}

TEST_F(HmmInterface, GivesThePathsOfHmmViterbiOneByOneOrInABatch) {
  std::vector<Hmm::Path> paths;
  for (const Hmm::Sequence& sequence : batch_) paths.push_back(numbered_.Decode(sequence));
  const std::string expected = PathsOfTheTool();
  EXPECT_TRUE(Lines(paths) == expected);
  Context three({.threads = 3});
  EXPECT_TRUE(Lines(numbered_.Decode(batch_, three)) == expected);
  EXPECT_TRUE(numbered_.Decode({}, three).empty());
}

TEST_F(HmmInterface, GivesThePosteriorsOfHmmViterbi) {
  Context two({.threads = 2});
  std::string text;
  for (const auto& [states, probabilities, likelihood] : numbered_.DecodePosteriors(batch_, two))
    text += fmt::format("{}\t{}\n", fmt::join(states, " "), likelihood);
  EXPECT_TRUE(text == Output("hmm-viterbi numbered.json in --posterior --scores | cut -f 1,3"));
  EXPECT_THAT(numbered_.DecodePosteriors({{"0", "1", "2"}}, two).at(0).probabilities,
              testing::Pointwise(testing::FloatNear(1e-6), {0.876516F, 0.622933F, 0.787872F}));
}

TEST_F(HmmInterface, TrainsTheModelsOfHmmTrain) {
  Write("in", "2 10 NA 2 1.0\n10 10 1 2 2 2 1\n");
  const Hmm trained = Hmm::Train(Split(Read("in")), {.states = 2}, alone_);
  EXPECT_THAT(trained.Symbols(), ElementsAre("1", "2", "10"));
  EXPECT_EQ(trained.ToBytes(), TrainedBy("hmm-train --states 2 in"));

  Write("in", "0 0 1 2 2 2 0\n2 1\n");
  Hmm::Train(Split(Read("in")),
             {.init = &numbered_, .restarts = 3, .iterations = 4, .tolerance = 0, .seed = 5},
             alone_)
      .Save(Path("m.json.gz"));
  EXPECT_EQ(
      Hmm(Path("m.json.gz")).ToBytes(),
      TrainedBy(
          "hmm-train --init numbered.json in --restarts 3 --iterations 4 --tolerance 0 --seed 5"));

  const Hmm tagger = Hmm::TrainTagger(Split("the dog\nit ran\n"), Split("D N\nN V\n"));
  EXPECT_EQ(tagger.ToBytes(),
            TrainedBy(R"(printf 'the D\ndog N\n\nit N\nran V\n' | hmm-train --tagged -)"));
  EXPECT_THAT(Hmm::FromBytes(tagger.ToBytes()).Decode({"the", "cat", "ran"}).states,
              ElementsAre(0, 1, 2));
}

TEST_F(HmmInterface, ScoresTheTextbookPath) {
  const Hmm health = Hmm::FromBytes(Read("health.json"));
  EXPECT_THAT(health.States(), ElementsAre("healthy", "fever"));
  const Hmm::Path path = health.Decode({"normal", "cold", "dizzy"});
  EXPECT_THAT(path.states, ElementsAre(0, 0, 1));
  EXPECT_NEAR(path.log_probability, std::log(0.01512), 1e-9);
}

TEST_F(HmmInterface, NamesMistakesButNoFlag) {
  const auto without_flag = [](const auto& call, const std::string& cause) {
    EXPECT_THAT(call, testing::ThrowsMessage<std::exception>(testing::AllOf(
                          testing::HasSubstr(cause), testing::Not(testing::HasSubstr("--")))));
  };
  without_flag([&] { numbered_.Decode({"0", ""}); }, "index 1: a symbol is missing");
  without_flag([&] { Hmm::Train({{"a"}, {"b"}}, {.states = 2}, alone_); }, "two symbols");
  Context small({.max_memory = 1000});
  without_flag([&] { numbered_.Decode(batch_, small); }, "too little");

  EXPECT_THAT([&] { numbered_.Decode(Split("0\n1 hot\n"), alone_); },
              ThrowsWith<std::invalid_argument>("sequence 1, index 1: unknown symbol 'hot'"));
  const Hmm stuck(Path("stuck.json"));
  EXPECT_THAT([&] { stuck.Decode({"1"}); }, ThrowsWith<std::domain_error>("index 0: no path"));
  EXPECT_THAT([&] { stuck.DecodePosteriors(Split("0\n0 0 1\n"), alone_); },
              ThrowsWith<std::domain_error>("sequence 1, index 2: no path"));
  EXPECT_THAT([&] { Hmm(Path("absent")).States(); }, ThrowsWith<std::runtime_error>("absent: "));
  EXPECT_THROW(Hmm::FromBytes("{}"), std::runtime_error);
  EXPECT_THROW(Hmm::Train(Split("a b\n"), {}, alone_), std::invalid_argument);
  EXPECT_THROW(Hmm::TrainTagger(Split("a b\n"), Split("X\n")), std::invalid_argument);
  EXPECT_THROW(Hmm::TrainTagger({}, {}), std::runtime_error);
  EXPECT_THAT([] { Hmm::TrainTagger({{"a"}}, {{"X Y"}}); }, ThrowsWith("white space"));
}

// The limit is on the job's own buffers, whatever else the process holds.
TEST_F(HmmInterface, JobsRunAtOnceEachWithinItsOwnLimit) {
  const auto decode = [&](size_t max_memory) {
    Context own({.threads = 2, .max_memory = max_memory});
    return Lines(numbered_.Decode(batch_, own));
  };
  auto tight = std::async(std::launch::async, decode, 6 << 20);
  auto ample = std::async(std::launch::async, decode, 1 << 30);
  const Hmm trained = Hmm::Train({batch_[4]}, {.states = 2, .iterations = 3}, alone_);
  const std::string expected = PathsOfTheTool();
  EXPECT_TRUE(tight.get() == expected);
  EXPECT_TRUE(ample.get() == expected);
  EXPECT_EQ(trained.ToBytes(), TrainedBy("sed -n 5p in | hmm-train --states 2 --iterations 3"));
}

TEST_F(HmmInterface, AModelLoadedBeforeForkWorksAfterIt) {
  const std::string expected = Lines(numbered_.Decode(batch_, alone_));
  const pid_t child = fork();
  if (child == 0) {
    Context two({.threads = 2});
    _exit(Lines(numbered_.Decode(batch_, two)) == expected ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(HmmInterface, ProgressCanEndAJob) {
  Context impatient({.on_progress = [](const Context::Progress&) { throw std::out_of_range(""); }});
  EXPECT_THROW(numbered_.Decode(batch_, impatient), std::out_of_range);
}

TEST_F(HmmInterface, ProgressComesAllThroughTheBackwardPassOverALongSequence) {
  size_t early = 0;
  size_t later = 0;
  Context watched({.on_progress = [&](const Context::Progress& progress) {
    ++(progress.done == 0 ? early : later);
  }});
  const Hmm::Numbered sequence{numbered_.Draw(500'000, 0, alone_).symbols, {500'000}};
  numbered_.Smooth(sequence, watched);
  const size_t blocks = later;
  ASSERT_GT(blocks, 2);
  EXPECT_EQ(std::exchange(early, 0), blocks - 1);
  numbered_.DecodeNumberedPosteriors(sequence, watched);
  EXPECT_GE(early, blocks);
}

}  // namespace
}  // namespace latent
