// latent::FastTextModel gives the models and the answers of ft-compat.
#include "lib/api/fasttext_model.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>

#include "formats/fasttext/word_vectors.h"
#include "tests/support/fasttext_sandbox.h"
#include "tests/support/throws.h"

namespace latent {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;

std::string VectorLine(std::string_view word, const std::vector<float>& vector) {
  std::string line;
  formats::AppendVectorLine(line, word, vector);
  return line;
}

class FastTextModelCalls : public test::FastTextSandbox {
 protected:
  FastTextModelCalls() { Compat("supervised -output m"); }

  void Compat(const std::string& arguments) const {
    Output("ft-compat " + arguments +
           " -input train.txt -dim 8 -minn 2 -maxn 3 -bucket 2000 -epoch 2 -lr 0.5 -thread 1");
  }

  FastTextModel Trained(const FastTextModel::TrainOptions& chosen) {
    return FastTextModel::Train(Path("train.txt"), chosen, context);
  }

  const FastTextModel::TrainOptions options{
      .dim = 8, .epoch = 2, .minn = 2, .maxn = 3, .bucket = 2000, .lr = 0.5};
  Context context;
};

TEST_F(FastTextModelCalls, TrainsEachKindAndKnowsItsSettings) {
  EXPECT_TRUE(Trained(options).ToBytes() == Read("m.bin"));

  Compat("cbow -output cbow -ws 3 -neg 2 -t 0.25 -minCount 2 -seed 4");
  FastTextModel::TrainOptions cbow = options;
  cbow.kind = FastTextModel::Kind::kCbow;
  cbow.ws = 3;
  cbow.neg = cbow.min_count = 2;
  cbow.t = 0.25;
  cbow.seed = 4;
  const FastTextModel vectors = Trained(cbow);
  EXPECT_TRUE(vectors.ToBytes() == Read("cbow.bin"));
  EXPECT_THAT([&] { vectors.classifier(); }, ThrowsWith<std::runtime_error>("not a classifier"));

  FastTextModel::TrainOptions reported = vectors.Settings();
  EXPECT_EQ(reported.loss, Classifier::Loss::kNegativeSampling);
  reported.seed = cbow.seed;
  EXPECT_TRUE(Trained(reported).ToBytes() == Read("cbow.bin"));
}

TEST_F(FastTextModelCalls, QuantizesACopy) {
  Compat("quantize -output m -cutoff 500 -retrain -qnorm -dsub 3");
  const FastTextModel whole(Path("m.bin"));
  const FastTextModel small = whole.Quantize({.cutoff = 500,
                                              .dsub = 3,
                                              .qnorm = true,
                                              .retrain_on = Path("train.txt"),
                                              .epoch = 2,
                                              .lr = 0.5},
                                             context);
  small.Save(Path("saved"));
  EXPECT_TRUE(Read("saved") == Read("m.ftz"));
  EXPECT_TRUE(small.IsQuantized());
  EXPECT_FALSE(whole.IsQuantized());

  const FastTextModel::Subwords pruned = small.SubwordsOf("quixotically");
  EXPECT_EQ(pruned.texts, whole.SubwordsOf("quixotically").texts);
  EXPECT_LT(pruned.rows.size(), pruned.texts.size());
}

TEST_F(FastTextModelCalls, GivesVectorsToManyThreads) {
  const FastTextModel model = FastTextModel::FromBytes(Read("m.bin"));
  const std::string word(model.Words().at(5).text);
  Write("word", word + "\n");
  const auto neighbours = [&] {
    std::string lines;
    for (const auto& [cosine, near] : model.Neighbours(word, 3))
      lines += fmt::format("{} {:g}\n", near, cosine);
    return lines;
  };
  std::future<std::string> other = std::async(std::launch::async, neighbours);
  const std::string lines = neighbours();
  EXPECT_EQ(other.get(), lines);
  EXPECT_THAT(Output("ft-compat nn m.bin 3 < word"), testing::HasSubstr(lines));
  EXPECT_EQ(VectorLine(word, model.WordVector(word)),
            Output("ft-compat print-word-vectors m.bin < word"));

  const auto [texts, rows] = model.SubwordsOf(word);
  std::string ngrams;
  for (size_t i = 0; i < texts.size(); ++i) {
    EXPECT_EQ(rows.at(i), i == 0 ? model.Id(word) : model.SubwordRow(texts[i]));
    ngrams += VectorLine(texts[i], model.InputVector(rows[i]));
  }
  EXPECT_EQ(ngrams, Output("ft-compat print-ngrams m.bin " + word));
}

TEST_F(FastTextModelCalls, TakesLinesApart) {
  EXPECT_THAT(FastTextModel::Tokenize(" a\tb\n\nc"), ElementsAre("a", "b", "</s>", "</s>", "c"));
  const FastTextModel model(Path("m.bin"));
  const std::string label(model.Labels().at(1).text);
  const std::string text = label + " a __label__unseen\nb";
  EXPECT_THAT(model.ParseLine(text).words, ElementsAre("a", "</s>"));
  EXPECT_THAT(model.ParseLine(text).labels, ElementsAre(label));
  EXPECT_EQ(model.LabelId(label), 1);
  EXPECT_EQ(model.LabelId("</s>"), std::nullopt);
  EXPECT_THAT(model.RankUnended("", 1, 0), testing::IsEmpty());
  EXPECT_THAT(model.classifier().Rank(""), testing::SizeIs(1));
}

TEST_F(FastTextModelCalls, TestsWithCurves) {
  const FastTextModel model(Path("m.bin"));
  const auto [examples, all, by_label, curve] = model.Test(Path("test.txt"), 2, 0, true, context);
  EXPECT_EQ(fmt::format("N\t{}\nP@2\t{:.3g}\nR@2\t{:.3g}\n", examples, all.precision, all.recall),
            Output("ft-compat test m.bin test.txt 2"));
  EXPECT_EQ(curve(std::nullopt).back().predicted, 2 * examples);
  EXPECT_EQ(curve(1).back().hits, by_label[1].hits);
  EXPECT_THROW(curve(by_label.size()), std::invalid_argument);
}

TEST_F(FastTextModelCalls, TakesOtherMatrices) {
  const FastTextModel model(Path("m.bin"));
  const std::vector<float> input = model.InputMatrix();
  const std::vector<float> output = model.OutputMatrix();
  const size_t rows = input.size() / 8;
  const size_t labels = output.size() / 8;
  EXPECT_TRUE(model.WithMatrices({input.data(), rows, 8}, {output.data(), labels, 8}).ToBytes() ==
              Read("m.bin"));
  const FastTextModel narrow =
      model.WithMatrices({input.data(), rows, 2}, {output.data(), labels, 2});
  EXPECT_THAT(narrow.InputVector(1), ElementsAre(input[2], input[3]));
  EXPECT_THROW(narrow.InputVector(rows), std::out_of_range);
  EXPECT_THROW(model.WithMatrices({input.data(), rows, 8}, {output.data(), labels, 4}),
               std::invalid_argument);
}

TEST_F(FastTextModelCalls, RefusesBadOptions) {
  for (const FastTextModel::TrainOptions& bad :
       std::vector<FastTextModel::TrainOptions>{{.dim = 0},
                                                {.norm_prob = 2},
                                                {.crop_prob = 0.5, .crop_min = 0},
                                                {.autotune_metric = "accuracy"},
                                                {.autotune_modelsize = "2X"},
                                                {.autotune_predictions = 0},
                                                {.autotune_duration = 0}}) {
    EXPECT_THROW(Trained(bad), std::invalid_argument);
  }
}

}  // namespace
}  // namespace latent
