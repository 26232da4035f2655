#include "lib/fasttext/train/trainer.h"

#include <gmock/gmock.h>

#include "lib/fasttext/evaluate/evaluate.h"
#include "lib/fasttext/train/autotune.h"
#include "lib/fasttext/train/sequential/learner.h"
#include "tests/support/fasttext_sandbox.h"
#include "tests/support/targets.h"
#include "tests/support/throws.h"

namespace latent::fasttext {
namespace {

using Training = test::FastTextSandbox;

std::string TrainedBytes(const TrainOptions& options, int threads) {
  data::Context context(threads);
  const Corpus corpus = BuildCorpus(test::LabelledExamples(3000, 18, 1), options, context);
  std::string bytes;
  Train(corpus, options, context).Write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

TEST_F(Training, AnExactModelIgnoresTheTargetAndHowManyExamplesAreCached) {
  Write("train.txt", test::LabelledText(3000, 18, 1));
  Train("expected", "-maxn 3 -epoch 2 --exact");
  const TrainOptions options{.exact = true,
                             .epoch = 2,
                             .lr = 1,
                             .dim = 12,
                             .maxn = 3,
                             .bucket = 3000,
                             .example_cache_bytes = 1};
  test::ForEachTarget([&] { EXPECT_TRUE(TrainedBytes(options, 1) == Read("expected.bin")); });
}

// The rows are long enough for every thread to be used, and the last shape divides the output.
TEST(Minibatches, GiveOneModelOnAnyThreadsHoweverManyExamplesAreCached) {
  using enum formats::Loss;
  using enum formats::ModelKind;
  for (const auto& [kind, loss, dim] : {std::tuple{kSupervised, kSoftmax, 70},
                                        {kSupervised, kOneVsAll, 100},
                                        {kSupervised, kHierarchical, 48},
                                        {kSupervised, kNegativeSampling, 60},
                                        {kSkipgram, kNegativeSampling, 20},
                                        {kCbow, kHierarchical, 20},
                                        {kCbow, kSoftmax, 90}}) {
    SCOPED_TRACE(dim);
    TrainOptions options{.model = kind,
                         .epoch = 2,
                         .loss = loss,
                         .dim = dim,
                         .minn = 1,
                         .maxn = 5,
                         .bucket = 3000,
                         .min_count = 10};
    const std::string alone = TrainedBytes(options, 1);
    options.example_cache_bytes = 1;
    for (const int threads : {2, 7, 64})
      EXPECT_TRUE(TrainedBytes(options, threads) == alone) << threads;
    options.seed = 1;
    EXPECT_FALSE(TrainedBytes(options, 2) == alone);
  }
}

TEST(Minibatches, AModelThatStaysNarrowHasTheScoresAndTheFileOfAWideOne) {
  data::Context context(3);
  TrainOptions options{.epoch = 2, .dim = 100, .word_ngrams = 2, .bucket = 30000};
  const Corpus corpus = BuildCorpus(test::LabelledExamples(300, 3, 1), options, context);
  const Model wide = Train(corpus, options, context);
  options.may_stay_narrow = true;
  const Model narrow = Train(corpus, options, context);
  EXPECT_EQ(narrow.parts().settings.dim, 16);
  const auto probabilities = [](const Model& model) {
    const Classifier classifier(model);
    const auto hidden = EncodeInDouble(classifier.features(), classifier.input(), "ba che di");
    return classifier.output().Probabilities(hidden, std::vector<Prediction>{{0}, {1}, {2}});
  };
  EXPECT_THAT(probabilities(narrow),
              testing::Pointwise(testing::DoubleNear(1e-6), probabilities(wide)));
  std::string whole;
  std::string streamed;
  wide.Write([&](std::string_view piece) { whole += piece; });
  WriteTrained(narrow, options, context, [&](std::string_view piece) { streamed += piece; });
  EXPECT_TRUE(streamed == whole);
}

TEST(TrainOptions, WordVectorsHaveTheirOwnDefaults) {
  const formats::FastTextSettings settings =
      TrainOptions{.model = formats::ModelKind::kCbow, .minn = 4}.Settings();
  EXPECT_EQ(settings.loss, formats::Loss::kNegativeSampling);
  EXPECT_EQ(std::tuple(settings.min_count, settings.minn, settings.maxn), std::tuple(5, 4, 6));
  EXPECT_EQ(TrainOptions().Settings().maxn, 0);
}

TEST(TrainOptions, AutotuneMaySearchTheLongestSubword) {
  const TrainOptions options{.minn = 2};
  EXPECT_THAT([&] { options.Check(); }, test::ThrowsWith<formats::OptionError>("needs a -maxn"));
  EXPECT_NO_THROW(options.Check(/*is_autotuned=*/true));
}

TEST(Autotune, KeepsWhatIsSetAndScoresNoWorseThanItsFirstTrial) {
  data::Context context;
  const TrainOptions options{.epoch = 1, .dim = 5, .word_ngrams = 1, .maxn = 0};
  const Corpus corpus = BuildCorpus(test::LabelledExamples(300, 6, 1), options, context);
  const ExampleSource validation = test::LabelledExamples(100, 6, 2);
  const auto f1 = [&](const Model& model) {
    return Evaluate(Classifier(model), validation, {}, false, context).overall().f1();
  };
  const Model best = Autotune(corpus, validation, options, {.duration = 1}, context);
  EXPECT_EQ(best.parts().settings.epoch, 1);
  EXPECT_EQ(best.parts().settings.dim, 5);
  EXPECT_GE(f1(best), f1(Train(corpus, options, context)));
}

TEST(Learner, TakesOneStepOfSoftmaxRegression) {
  const formats::FastTextModel model{.settings = {.dim = 1}, .labels = {{"a", 1}, {"b", 1}}};
  std::vector<float> input = {1, 3};
  std::vector<float> output = {0, 0};
  sequential::Learner learner(model, {input.data(), 1}, {output.data(), 1}, Random(0));
  // The hidden value is 2, and each label's probability is a half.
  learner.Learn(std::vector<uint32_t>{0, 1}, std::vector<uint32_t>{1}, 0, 0.25F);
  EXPECT_THAT(output, testing::ElementsAre(-0.25, 0.25));
  EXPECT_THAT(input, testing::ElementsAre(1, 3));
  EXPECT_NEAR(learner.loss(), std::log(2), 1e-4);
}

}  // namespace
}  // namespace latent::fasttext
