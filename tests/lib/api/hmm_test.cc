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

class HmmInterface : public test::HmmSandbox {
 protected:
  HmmInterface() {
    Output(
        "for length in 1 0 2 40 5000 150000 3; do hmm-sample numbered.json -l $length; done >in");
    batch_ = Split(Read("in"));
  }

  std::string PathsOfTheTool() const {
    return Output("hmm-viterbi numbered.json in --scores | cut -f 1,2");
  }

  const Hmm numbered_{Path("numbered.json")};
  Batch batch_;
  Context alone_;
};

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
  EXPECT_EQ(trained.ToBytes(), Output("hmm-train --states 2 in"));

  Write("in", "0 0 1 2 2 2 0\n2 1\n");
  Hmm::Train(Split(Read("in")),
             {.init = &numbered_, .restarts = 3, .iterations = 4, .tolerance = 0, .seed = 5},
             alone_)
      .Save(Path("m.json.gz"));
  EXPECT_EQ(
      Hmm(Path("m.json.gz")).ToBytes(),
      Output(
          "hmm-train --init numbered.json in --restarts 3 --iterations 4 --tolerance 0 --seed 5"));

  const Hmm tagger = Hmm::TrainTagger(Split("the dog\nit ran\n"), Split("D N\nN V\n"));
  EXPECT_EQ(tagger.ToBytes(),
            Output(R"(printf 'the D\ndog N\n\nit N\nran V\n' | hmm-train --tagged -)"));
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
  EXPECT_EQ(trained.ToBytes(), Output("sed -n 5p in | hmm-train --states 2 --iterations 3"));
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

}  // namespace
}  // namespace latent
