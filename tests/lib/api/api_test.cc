// The installed interface gives the answers of the tools.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <future>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "lib/api/classifier.h"
#include "lib/api/hmm.h"
#include "lib/api/topic_model.h"
#include "tests/support/fasttext_sandbox.h"
#include "tests/support/hmm_sandbox.h"
#include "tests/support/throws.h"
#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;

// Expects each of three threads, all at once, to turn the lines of `text` into those of `expected`.
void ExpectLines(const std::string& text, const std::string& expected,
                 const std::function<std::string(const std::string&)>& answer) {
  const auto answer_all = [&] {
    std::string answers;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) answers += answer(line) + "\n";
    return answers;
  };
  std::vector<std::future<std::string>> threads(3);
  for (auto& thread : threads) thread = std::async(std::launch::async, answer_all);
  for (auto& thread : threads) EXPECT_EQ(thread.get(), expected);
}

using ClassifierApi = test::FastTextSandbox;

TEST_F(ClassifierApi, GivesTheAnswersOfFtPredict) {
  Train("softmax", "-minn 2 -maxn 4");
  Train("tree", "-loss hs");
  Output("ft-quantize softmax.bin --rows int8 -o compact.bin");
  for (const std::string model : {"softmax.bin", "tree.bin", "compact.bin"}) {
    const Classifier classifier(Path(model));
    const std::string expected =
        Output("ft-predict --exact --prob -k 3 --threshold 0.05 " + model + " test.txt");
    ExpectLines(Read("test.txt"), expected, [&](const std::string& line) {
      std::vector<std::string> fields;
      for (const auto& [label, probability] : classifier.Predict(line, 3, 0.05F)) {
        fields.push_back(fmt::format("{} {:g}", label, probability));
      }
      return fmt::to_string(fmt::join(fields, " "));
    });
  }
}

TEST_F(ClassifierApi, ListsItsLabelsAndNamesMistakes) {
  Train("m", "");
  const Classifier classifier(Path("m.bin"));
  EXPECT_EQ(fmt::format("{}\n", fmt::join(classifier.Labels(), "\n")),
            Output("ft-compat dump m.bin dict | awk '$3 == \"label\" { print $1 }'"));
  EXPECT_EQ(classifier.Predict("ba", SIZE_MAX).size(), classifier.Labels().size());
  EXPECT_EQ(classifier.Predict("ba\nméni").at(0).probability,
            classifier.Predict("ba méni").at(0).probability);
  EXPECT_THROW(classifier.Predict("ba", 0), std::invalid_argument);
  EXPECT_THROW(classifier.Predict("ba", 1, NAN), std::invalid_argument);
  for (const std::string file : {"absent", "train.txt"}) {
    EXPECT_THAT([&] { Classifier(Path(file)).Labels(); },
                ThrowsWith<std::runtime_error>(file + ": "));
  }
}

using TopicModelApi = test::TopicsSandbox;

TEST_F(TopicModelApi, GivesTheAnswersOfLdaTopicsAndLdaInfer) {
  Output(fmt::format(R"(cp '{}' text; printf 'Nothing known\n\nGUITAR, guitar!\n' >> text
                        lda-corpus text -o c; lda-train c.mm --vocab c_wordids.txt --topics 5 -o m)",
                     test::SourcePath("docs/examples/hobbies.txt")));
  const TopicModel model(Path("m"));
  std::string listing;
  for (const TopicModel::Topic& topic : model.Topics(4)) {
    listing += fmt::format("{:.1f}%", 100 * topic.share);
    for (const TopicModel::Word& word : topic.words) listing += " " + word.text;
    listing += "\n";
  }
  EXPECT_EQ(listing, Output("lda-topics m --top 4 | cut -f 2- | tr '\\t' ' '"));
  EXPECT_NEAR(model.Topics(1)[0].words[0].probability,
              std::stod(Output(R"(lda-topics m --json | grep -oE '"probability": ?[0-9.e-]+' |
                                  sed -n '1s/.*://p')")),
              1e-4);

  ExpectLines(Read("text"), Output("lda-infer m text | cut -f 2-"), [&](const std::string& line) {
    const auto [known_words, shares] = model.Infer(line);
    return fmt::format("{}\t{:.5g}", known_words, fmt::join(shares, "\t"));
  });
  EXPECT_THROW(model.Infer("caf\xE9"), std::invalid_argument);
}

TEST_F(TopicModelApi, AModelWithoutWordsListsColumnsAndReadsNoText) {
  Output("lda-train in.mm --topics 2 --passes 1 -q -o m");
  const TopicModel model(Path("m"));
  EXPECT_THAT(model.Topics(1).at(1).words.at(0).text, testing::StartsWith("#"));
  EXPECT_THAT([&] { model.Infer("guitar"); }, ThrowsWith<std::runtime_error>("has no words"));
  EXPECT_THAT([&] { TopicModel(Path("in.mm")).Topics(); },
              ThrowsWith<std::runtime_error>("in.mm: "));
}

class HmmApi : public test::HmmSandbox {
 protected:
  void ExpectPathsOfTheTool(const std::string& model, const std::string& input) const {
    const Hmm hmm(Path(model));
    const std::vector<std::string> names = hmm.States();
    const std::string expected = Output(fmt::format("hmm-viterbi {} {}", model, input));
    ExpectLines(Read(input), expected, [&](const std::string& line) {
      std::istringstream words(line);
      const Hmm::Path path = hmm.Decode({std::istream_iterator<std::string>(words), {}});
      std::vector<std::string> states(path.states.size());
      for (size_t i = 0; i < states.size(); ++i) states[i] = names[path.states[i]];
      return fmt::to_string(fmt::join(states, " "));
    });
  }
};

TEST_F(HmmApi, GivesThePathsOfHmmViterbi) {
  Output("for length in 1 2 3 40 5000 150000; do hmm-sample health.json -l $length; done > days");
  ExpectPathsOfTheTool("health.json", "days");

  Output(fmt::format("hmm-train --tagged '{}' -o tagger.json",
                     test::SourcePath("docs/examples/tagged.tsv")));
  Write("words", "The dog polished the Zoë\n\nthe\n");
  ExpectPathsOfTheTool("tagger.json", "words");
}

TEST_F(HmmApi, ScoresTheTextbookPathAndNamesMistakes) {
  const Hmm health(Path("health.json"));
  EXPECT_THAT(health.Symbols(), ElementsAre("normal", "cold", "dizzy"));
  const Hmm::Path path = health.Decode({"normal", "cold", "dizzy"});
  EXPECT_THAT(path.states, ElementsAre(0, 0, 1));
  EXPECT_NEAR(path.log_probability, std::log(0.01512), 1e-9);

  EXPECT_THAT(
      [&] {
        health.Decode({"cold", "hot"});
      },
      ThrowsWith<std::invalid_argument>("index 1: unknown symbol 'hot'"));
  const Hmm stuck(Path("stuck.json"));
  EXPECT_THAT([&] { stuck.Decode({"1"}); }, ThrowsWith<std::domain_error>("index 0: no path"));
  EXPECT_THAT(
      [&] {
        stuck.Decode({"0", "0", "1"});
      },
      ThrowsWith<std::domain_error>("index 2: no path"));
  EXPECT_THAT([&] { Hmm(Path("absent")).States(); }, ThrowsWith<std::runtime_error>("absent: "));
}

}  // namespace
}  // namespace latent
