// The promises of the fast path: its labels are held against the exact path, which the tool tests
// hold against fastText itself, and its probabilities against the formulas in long double.
#include <gmock/gmock.h>

#include <cstring>
#include <numeric>
#include <random>

#include "formats/text.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/predict/predictor.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/parallel/thread_pool.h"
#include "tests/support/fasttext_sandbox.h"
#include "tests/support/targets.h"

namespace latent::fasttext {
namespace {

enum class Precision { kExact, kSameLabels };
using Answers = std::vector<std::vector<Prediction>>;

std::string Repeat(const std::string& piece, size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

// Ordinary lines, and long ones whose rounding errors pile up or whose sums cancel.
std::vector<std::string> HardTexts() {
  std::vector<std::string> texts = {""};
  const std::string lines = test::LabelledText(600, 18, 5);
  for (std::string_view rest = lines; !rest.empty();) texts.emplace_back(formats::TakeLine(rest));
  for (const size_t times : {3, 30, 300, 3000}) {
    texts.push_back(lines.substr(0, 20 * times));
    texts.push_back(Repeat("bache ", times));
    texts.push_back(Repeat("ba", times));
    texts.push_back(Repeat("bache ", times) + Repeat("méni ", times));
    std::string& numbered = texts.emplace_back();
    for (size_t i = 0; i < times; ++i) numbered += "bachedi" + std::to_string(i) + " ";
  }
  for (const size_t bytes : {47, 48, 49})  // Around the longest word that is cached.
    texts.push_back(Repeat(std::string(bytes, 'b') + " " + std::string(bytes, 'b') + "a ", 3));
  texts.emplace_back("</s> bache\t__label__x </s>\0méni </s>", 36);
  return texts;
}

// The score of each output row, in long double.
std::vector<long double> TrueScores(const Classifier& classifier, std::string_view text) {
  const OutputRows output(classifier.model().parts().output);
  std::vector<uint64_t> uses(classifier.input().rows());
  ExampleWalker(classifier.features(), [&](std::span<const uint32_t> ids) {
    for (const uint32_t id : ids) ++uses[id];
  }).Walk(text);
  const long double rows = std::accumulate(uses.begin(), uses.end(), 0.0L);
  std::vector<long double> hidden(output.dim());
  std::vector<float> row(output.dim());
  for (uint32_t id = 0; id < uses.size(); ++id) {
    if (uses[id] == 0) continue;
    classifier.input().Read(id, row);
    for (size_t j = 0; j < row.size(); ++j) hidden[j] += uses[id] / rows * row[j];
  }
  std::vector<long double> scores(output.size());
  for (size_t i = 0; i < scores.size(); ++i)
    scores[i] = std::inner_product(hidden.begin(), hidden.end(), output[i], 0.0L);
  return scores;
}

long double TrueProbability(const formats::FastTextModel& model,
                            std::span<const long double> scores, uint32_t label) {
  const auto sigmoid = [](long double x) { return 1 / (1 + std::exp(-x)); };
  if (model.settings.loss == formats::Loss::kSoftmax) {
    long double total = 0;
    for (const long double score : scores) total += std::exp(score - scores[label]);
    return 1 / total + 1e-5L;
  }
  if (model.settings.loss != formats::Loss::kHierarchical) {
    const long double score = scores[label];
    return (score < -8 ? 0 : score > 8 ? 1 : sigmoid(std::floor(32 * score) / 32)) + 1e-5L;
  }
  const HuffmanTree tree(model.labels);
  long double probability = 1;
  for (uint32_t node = label; node != tree.root(); node = tree.Parent(node)) {
    const long double score = scores[tree.Row(tree.Parent(node))];
    probability *= sigmoid(tree.Children(tree.Parent(node))[1] == node ? score : -score) + 1e-5L;
  }
  return probability;
}

struct Shape {
  std::string flags;
  uint32_t labels = 18;  // With three, the fast path sums scores and not rows.
};
void PrintTo(const Shape& shape, std::ostream* out) { *out << shape.flags << ", " << shape.labels; }

class FastPath : public test::FastTextSandbox, public testing::WithParamInterface<Shape> {
 protected:
  FastPath() {
    Write("train.txt", test::LabelledText(1500, GetParam().labels, 1));
    Train("m", "-minn 2 -maxn 4 -dim 40 -epoch 10 " + GetParam().flags);
  }

  Answers Predict(const Classifier& classifier, const Query& query, Precision precision) {
    Predictor predictor(classifier, {query}, precision == Precision::kExact);
    Answers answers;
    predictor.Predict(texts, [&](size_t, auto predictions) {
      answers.emplace_back(predictions.begin(), predictions.end());
    });
    rescored = predictor.rescored();
    return answers;
  }

  void ExpectSameAnswers(const Classifier& classifier, const Query& query) {
    const Answers exact = Predict(classifier, query, Precision::kExact);
    const Answers fast = Predict(classifier, query, Precision::kSameLabels);
    for (size_t text = 0; text < texts.size(); ++text) {
      ASSERT_EQ(fast[text].size(), exact[text].size()) << text;
      const std::vector<long double> scores = query.needs_probabilities
                                                  ? TrueScores(classifier, texts[text])
                                                  : std::vector<long double>();
      for (size_t i = 0; i < exact[text].size(); ++i) {
        ASSERT_EQ(fast[text][i].label, exact[text][i].label) << text;
        if (!query.needs_probabilities) continue;
        ASSERT_NEAR(fast[text][i].probability(),
                    TrueProbability(classifier.model().parts(), scores, exact[text][i].label), 1e-5)
            << text;
      }
    }
  }

  // Writes the model again as edited.bin, after `edit` has changed its output rows.
  void EditOutput(const std::function<void(MutableRows, size_t)>& edit) const {
    std::string bytes = Read("m.bin");
    const auto output = std::get<formats::DenseMatrix>(formats::ParseFastTextModel(bytes).output);
    std::vector<float> values(output.rows * output.columns);
    std::memcpy(values.data(), output.values.data(), output.values.size());
    edit({values.data(), static_cast<size_t>(output.columns)}, output.rows);
    bytes.replace(bytes.size() - output.values.size(), output.values.size(),
                  formats::AsBytes(std::span(values)));
    Write("edited.bin", bytes);
  }

  const std::vector<std::string> storage = HardTexts();
  std::vector<std::string_view> texts{storage.begin(), storage.end()};
  uint64_t rescored = 0;
};
INSTANTIATE_TEST_SUITE_P(Loss, FastPath,
                         testing::Values(Shape{"-loss softmax"}, Shape{"-loss hs"},
                                         Shape{"-loss ova"}, Shape{"-loss ns"},
                                         Shape{"-wordNgrams 3"},
                                         Shape{"-wordNgrams 2 -maxn 0 -minn 0"},
                                         Shape{"-wordNgrams 2 -maxn 0 -minn 0", 3},
                                         Shape{"-loss hs", 3}, Shape{"-loss ova", 3}));

TEST_P(FastPath, GivesTheSameLabelsAndRarelyScoresTwice) {
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  for (const Query& query : {Query{3}, Query{SIZE_MAX}, Query{SIZE_MAX, 0.01F}, Query{2, -1},
                             Query{1}, Query{1, 0, false}}) {
    ExpectSameAnswers(classifier, query);
  }
  EXPECT_LT(rescored, texts.size() / 10);
}

TEST_P(FastPath, KeepsItsPromisesOnEveryTarget) {
  test::ForEachTarget([&] {
    const Classifier classifier{LoadModel(Path("m.bin"), context)};
    EXPECT_EQ(classifier.terms().is_projected(), GetParam().labels == 3);
    ExpectSameAnswers(classifier, {2});
  });
}

TEST_P(FastPath, KeepsItsPromisesOnTenMegabytes) {
  const std::string lines = test::LabelledText(2000, GetParam().labels, 6);
  const std::string mixed = Repeat(lines, (10 << 20) / lines.size() + 1);
  const std::string one_word = Repeat("bacheméni", 1 << 20);
  texts = {mixed, one_word};
  ExpectSameAnswers(Classifier(LoadModel(Path("m.bin"), context)), {2});
}

TEST_P(FastPath, KeepsItsPromisesWithLargeWeights) {
  for (const float factor : {30.0F, 1000.0F}) {
    EditOutput([&](MutableRows rows, size_t count) { Scale({rows[0], count * rows.dim}, factor); });
    ExpectSameAnswers(Classifier(LoadModel(Path("edited.bin"), context)), {2});
  }
}

TEST_P(FastPath, NearTiesAreScoredAgain) {
  // Every row becomes the first, give or take a rounding error. In a tree it is the branches that
  // must be even, so there the rows all but vanish.
  const float scale = GetParam().flags == "-loss hs" ? 1e-7F : 1;
  EditOutput([&](MutableRows rows, size_t count) {
    std::mt19937 random(1);
    for (size_t row = count; row-- > 0;) {
      for (size_t j = 0; j < rows.dim; ++j) {
        rows[row][j] = scale * std::nextafter(rows[0][j], random() % 2 == 0 ? INFINITY : -INFINITY);
      }
    }
  });
  const Classifier classifier{LoadModel(Path("edited.bin"), context)};
  for (const Query& query : {Query{1, 0, false}, Query{1}, Query{4}}) {
    ExpectSameAnswers(classifier, query);
    const bool has_clear_top = scale != 1 && GetParam().labels == 3;  // A half, and two quarters.
    EXPECT_EQ(rescored > 0, query.k > 1 || !has_clear_top);
  }
}

TEST_P(FastPath, ScoresAtATableStepAreScoredAgain) {
  // Scales the first row so that a text's score is 1, which is an edge of the sigmoid table.
  const Classifier original{LoadModel(Path("m.bin"), context)};
  ExactEncoder encoder(original.features(), original.input());
  for (const std::string_view text : std::span(storage).subspan(1, 30)) {
    texts = {text};
    HiddenStats stats;
    const float* hidden = encoder.Encode(texts, {&stats, 1}).Floats(0);
    EditOutput([&](MutableRows rows, size_t) {
      Scale({rows[0], rows.dim}, 1 / Dot(rows[0], hidden, rows.dim));
    });
    ExpectSameAnswers(Classifier(LoadModel(Path("edited.bin"), context)), {SIZE_MAX, 0.01F});
  }
}

TEST_P(FastPath, ThresholdsAtAScoreAreScoredAgain) {
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  for (const std::string_view text : std::span(storage).subspan(1, 25)) {
    texts = {text};
    const auto edge = static_cast<float>(
        Predict(classifier, {1}, Precision::kExact)[0][0].probability() - kProbOffset);
    for (int step = -3; step <= 3; ++step)
      ExpectSameAnswers(classifier, {2, edge * (1 + 6e-8F * step)});
  }
}

TEST_P(FastPath, ScoresStayInsideTheBoundAndNearTheTrueOnes) {
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  const OutputRows rows(classifier.model().parts().output);
  ExactEncoder exact_encoder(classifier.features(), classifier.input());
  FastEncoder fast_encoder(classifier.features(), classifier.terms());
  std::vector<HiddenStats> stats(texts.size());
  const RowView exact = exact_encoder.Encode(texts, stats);
  const RowView fast = fast_encoder.Encode(texts, stats);

  float worst_share = 0;
  for (size_t text = 0; text < texts.size(); ++text) {
    const std::vector<long double> true_scores = TrueScores(classifier, texts[text]);
    for (size_t row = 0; row + 1 < rows.size(); ++row) {
      const float score = classifier.terms().is_projected()
                              ? fast.Floats(text)[row]
                              : Dot(rows[row], fast.Floats(text), rows.dim());
      const float gap = std::abs(score - Dot(rows[row], exact.Floats(text), rows.dim()));
      worst_share = std::max(worst_share, gap / (stats[text].error_bound * rows.norms()[row]));
      ASSERT_NEAR(score, true_scores[row], stats[text].own_error * rows.norms()[row]) << text;
    }
  }
  EXPECT_THAT(worst_share, testing::AllOf(testing::Gt(0), testing::Lt(1)));
}

TEST_P(FastPath, HiddenVectorsIgnoreTheCacheOtherThreadsAndTheBatch) {
  const auto encode = [&](const Classifier& classifier, size_t batch) {
    FastEncoder encoder(classifier.features(), classifier.terms());
    std::vector<float> all;
    for (size_t first = 0; first < texts.size(); first += batch) {
      std::vector<HiddenStats> stats(std::min(batch, texts.size() - first));
      const RowView hidden = encoder.Encode(std::span(texts).subspan(first, stats.size()), stats);
      for (size_t i = 0; i < stats.size(); ++i) {
        all.insert(all.end(), hidden.Floats(i), hidden.Floats(i) + hidden.dim);
        all.insert(all.end(), {stats[i].error_bound, stats[i].own_error});
      }
    }
    return all;
  };
  const Classifier roomy(LoadModel(Path("m.bin"), context));
  const std::vector<float> expected = encode(roomy, texts.size());
  EXPECT_TRUE(encode(roomy, 50) == expected);
  const Classifier cramped(LoadModel(Path("m.bin"), context), "", /*cache_bytes=*/10000);
  parallel::ThreadPool(4).RunOnAll(
      [&](int worker) { EXPECT_TRUE(encode(cramped, 1 + 7 * worker) == expected); });
}

using NarrowModel = test::FastTextSandbox;

// Each addition of a repeated row rounds the same way, and so few components cannot even that out.
TEST_F(NarrowModel, EstimatesItsErrorOnRunsOfOneLetter) {
  Write("train.txt", test::LabelledText(1500, 3, 1));
  Train("m", "-minn 2 -maxn 4 -dim 2 -epoch 10");
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  const OutputRows rows(classifier.model().parts().output);
  FastEncoder encoder(classifier.features(), classifier.terms());
  for (const char* letter : {"a", "b", "c", "d", "e", "h", "i", "m", "n", "é"}) {
    for (const size_t times : {20, 48, 300}) {
      const std::string storage = Repeat(Repeat(letter, times) + " ", 40);
      const std::string_view text = storage;
      HiddenStats stats;
      const float* hidden = encoder.Encode({&text, 1}, {&stats, 1}).Floats(0);
      const std::vector<long double> scores = TrueScores(classifier, text);
      for (size_t row = 0; row < rows.size(); ++row) {
        EXPECT_NEAR(Dot(rows[row], hidden, 2), scores[row], stats.own_error * rows.norms()[row])
            << letter << times;
      }
    }
  }
}

using LargeModel = test::FastTextSandbox;

TEST_F(LargeModel, AnswersInTheOrderOfTheTextsThoughItReadsThemInAnother) {
  Write("train.txt", test::LabelledText(1500, 18, 1));
  Train("m", "-minn 2 -maxn 4 -dim 40 -bucket 250000");
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  ASSERT_GT(BlockBytes(classifier, 1), BlockBytes(classifier, 64)) << "it orders no texts";
  const std::vector<std::string> storage = HardTexts();
  const std::vector<std::string_view> texts(storage.begin(), storage.end());
  Predictor together(classifier, {Query()}, /*exact=*/false);
  Predictor alone(classifier, {Query()}, /*exact=*/false);
  size_t answers = 0;
  together.Predict(texts, [&](size_t index, auto predictions) {
    EXPECT_EQ(index, answers++);
    alone.Predict({&texts[index], 1}, [&](size_t, auto expected) {
      EXPECT_EQ(predictions[0].label, expected[0].label);
      EXPECT_EQ(predictions[0].probability(), expected[0].probability());
    });
  });
  EXPECT_EQ(answers, texts.size());
}

using QuantizedRows = test::FastTextOracle;

TEST_F(QuantizedRows, SumToTheSameBitsDecodedEarlyOrLate) {
  Train("m", "-dim 7");
  Output("fasttext quantize -input train.txt -output m -qnorm -cutoff 300 -verbose 0");
  const std::string bytes = Read("m.ftz");
  const auto sums = [&](size_t decode_limit) {
    const InputRows rows(formats::ParseFastTextModel(bytes).input, decode_limit);
    std::vector<float> values(3 * rows.dim() + 2);
    const std::vector<uint32_t> ids = {5, 5, 299, 0, 17, 42};
    rows.Add(ids, values.data());
    rows.SumLists({ids, std::vector<uint32_t>{2, 6}}, {&values[rows.dim()], rows.dim()},
                  &values[3 * rows.dim()]);
    return values;
  };
  EXPECT_EQ(sums(0), sums(InputRows::kDefaultDecodeLimit));
}

}  // namespace
}  // namespace latent::fasttext
