// latent::Classifier gives the models and the answers of the tools.
#include "lib/api/classifier.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <future>

#include "formats/fields.h"
#include "formats/text.h"
#include "tests/support/fasttext_sandbox.h"
#include "tests/support/throws.h"

namespace latent {
namespace {

using test::ThrowsWith;

std::string Printed(const std::vector<Classifier::Prediction>& predictions) {
  std::vector<std::string> fields;
  fields.reserve(predictions.size());
  for (const auto& [label, probability] : predictions)
    fields.push_back(fmt::format("{} {:g}", label, probability));
  return fmt::format("{}\n", fmt::join(fields, " "));
}

class ClassifierCalls : public test::FastTextSandbox {
 protected:
  ClassifierCalls() {
    Train("m", "-minn 2 -maxn 4");
    for (std::string_view rest = training_; !rest.empty();) {
      Classifier::Example& example = examples.emplace_back();
      example.text = formats::TakeLine(rest);
      while (formats::Trimmed(example.text).starts_with("__label__"))
        example.labels.push_back(formats::TakeField(example.text));
    }
    for (std::string_view rest = testing_; !rest.empty();) texts.push_back(formats::TakeLine(rest));
  }

  std::string BatchAnswers(const Classifier& classifier, int threads) const {
    Context own({.threads = threads});
    std::string answers;
    for (const auto& predictions : classifier.Predict(texts, own, 3, 0.05F))
      answers += Printed(predictions);
    return answers;
  }

  std::string ToolAnswers(const std::string& arguments) const {
    return Output("ft-predict --prob -k 3 --threshold 0.05 " + arguments + " test.txt");
  }

  const Classifier::TrainOptions options{
      .dim = 12, .epoch = 5, .minn = 2, .maxn = 4, .bucket = 3000, .lr = 1};
  std::vector<Classifier::Example> examples;
  std::vector<std::string_view> texts;

 private:
  const std::string training_ = Read("train.txt");
  const std::string testing_ = Read("test.txt");
};

TEST_F(ClassifierCalls, AnswersAsFtPredictFromAFileOrItsBytes) {
  Train("tree", "-loss hs");
  Output("ft-quantize m.bin --rows int8 -o compact.bin");
  for (const std::string model : {"m.bin", "tree.bin", "compact.bin"}) {
    const Classifier classifier(Path(model));
    std::string answers;
    for (const std::string_view text : texts)
      answers += Printed(classifier.Predict(text, 3, 0.05F));
    EXPECT_EQ(answers, ToolAnswers("--exact " + model));
    const Classifier copy = Classifier::FromBytes(classifier.ToBytes());
    EXPECT_EQ(BatchAnswers(copy, 3), ToolAnswers(model));
    copy.Save(Path("saved"));
    EXPECT_TRUE(Read("saved") == Read(model));
  }
}

TEST_F(ClassifierCalls, TrainsAsFtTrain) {
  Context one;
  EXPECT_TRUE(Classifier::Train(examples, options, one).ToBytes() == Read("m.bin"));
  Output(
      "ft-train -input train.txt -output usual -j 1; ft-train -input train.txt -output exact "
      "--exact -loss hs -seed 7 -minCountLabel 9");
  EXPECT_TRUE(Classifier::Train(examples, {}, one).ToBytes() == Read("usual.bin"));
  Context three({.threads = 3});
  const Classifier::TrainOptions exact{
      .min_count_label = 9, .seed = 7, .loss = Classifier::Loss::kHierarchical, .exact = true};
  EXPECT_TRUE(Classifier::Train(examples, exact, three).ToBytes() == Read("exact.bin"));
}

TEST_F(ClassifierCalls, JobsRunAtOnce) {
  const Classifier classifier(Path("m.bin"));
  auto trained = std::async(std::launch::async, [&] {
    Context own;
    return Classifier::Train(examples, options, own).ToBytes();
  });
  auto answered = std::async(std::launch::async, [&] { return BatchAnswers(classifier, 2); });
  const std::string answers = BatchAnswers(classifier, 2);
  EXPECT_EQ(answers, ToolAnswers("m.bin"));
  EXPECT_EQ(answered.get(), answers);
  EXPECT_TRUE(trained.get() == Read("m.bin"));
}

TEST_F(ClassifierCalls, AModelLoadedBeforeForkWorksAfterIt) {
  std::optional<Classifier> classifier(Path("m.bin"));
  const std::string expected = BatchAnswers(*classifier, 2);
  const pid_t child = fork();
  if (child == 0) {
    const bool agrees = BatchAnswers(*classifier, 2) == expected;
    classifier.reset();
    _exit(agrees ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(BatchAnswers(*classifier, 2), expected);
}

TEST_F(ClassifierCalls, ProgressCanEndAJob) {
  Context stopping({.threads = 2, .on_progress = [](const Context::Progress& progress) {
                      if (progress.phase != "reading") throw std::runtime_error("stopped");
                    }});
  EXPECT_THAT([&] { Classifier::Train(examples, options, stopping); }, ThrowsWith("stopped"));
  EXPECT_THAT([&] { Classifier(Path("m.bin")).Predict(texts, stopping); }, ThrowsWith("stopped"));
}

TEST_F(ClassifierCalls, ListsItsLabelsAndNamesMistakes) {
  const Classifier classifier(Path("m.bin"));
  EXPECT_EQ(fmt::format("{}\n", fmt::join(classifier.Labels(), "\n")),
            Output("ft-compat dump m.bin dict | awk '$3 == \"label\" { print $1 }'"));
  EXPECT_EQ(classifier.Predict("ba", SIZE_MAX).size(), classifier.Labels().size());
  EXPECT_EQ(Printed(classifier.Predict("ba\nméni")), Printed(classifier.Predict("ba méni")));
  EXPECT_THROW(classifier.Predict("ba", 0), std::invalid_argument);
  EXPECT_THROW(classifier.Predict("ba", 1, NAN), std::invalid_argument);
  for (const std::string file : {"absent", "train.txt"})
    EXPECT_THAT([&] { Classifier(Path(file)).Labels(); },
                ThrowsWith<std::runtime_error>(file + ": "));
  EXPECT_THAT([&] { Classifier::FromBytes(Read("m.bin").substr(0, 99)); }, ThrowsWith("truncated"));

  Context own;
  EXPECT_TRUE(classifier.Predict(std::vector<std::string_view>(), own).empty());
  EXPECT_THROW(Classifier::Train(examples, {.dim = 0}, own), std::invalid_argument);
  EXPECT_THAT([&] { Classifier::Train({}, {}, own); }, ThrowsWith("is empty"));
  examples[2].labels.clear();
  EXPECT_THAT([&] { Classifier::Train(examples, options, own); },
              testing::ThrowsMessage<std::runtime_error>(
                  testing::StrEq("examples:3: the record has no labels")));

  const std::string bytes = Read("m.bin");
  Output(": > m.bin");
  EXPECT_TRUE(classifier.ToBytes() == bytes);
}

}  // namespace
}  // namespace latent
