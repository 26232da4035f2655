// The promises of the fast path, held against the exact one, which the tool tests hold against
// fastText itself.
#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "formats/text.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/predict/margin.h"
#include "lib/fasttext/predict/predictor.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/parallel/thread_pool.h"
#include "lib/simd/rounding.h"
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
  return texts;
}

class FastPath : public test::FastTextSandbox, public testing::WithParamInterface<std::string> {
 protected:
  FastPath() { Train("m", "-minn 2 -maxn 4 -dim 40 -epoch 10 " + GetParam()); }

  Answers Predict(const Classifier& classifier, const Query& query, Precision precision) {
    WordCache cache(1 << 20);
    Predictor predictor(classifier, query, precision == Precision::kExact ? nullptr : &cache);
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
      for (size_t i = 0; i < exact[text].size(); ++i) {
        ASSERT_EQ(fast[text][i].label, exact[text][i].label) << text;
        if (!query.needs_probabilities) continue;
        ASSERT_NEAR(fast[text][i].probability(), exact[text][i].probability(),
                    kProbabilityTolerance)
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
                         testing::Values("-loss softmax", "-loss hs", "-loss ova", "-loss ns",
                                         "-wordNgrams 3"));

TEST_P(FastPath, GivesTheSameLabelsAndRarelyScoresTwice) {
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  for (const Query& query : {Query{3}, Query{SIZE_MAX}, Query{SIZE_MAX, 0.01F}, Query{2, -1},
                             Query{1}, Query{1, 0, false}}) {
    ExpectSameAnswers(classifier, query);
  }
  EXPECT_LT(rescored, texts.size() / 10);
}

TEST_P(FastPath, GivesTheSameDigitsOnEveryTarget) {
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  const auto printed = [&] {
    std::string text;
    for (const std::vector<Prediction>& predictions :
         Predict(classifier, {2}, Precision::kSameLabels)) {
      for (const Prediction& prediction : predictions) {
        AppendProbability(text.append(classifier.names().Full(prediction.label)), prediction);
      }
    }
    return text;
  };
  const std::string expected = printed();
  test::ForEachTarget([&] {
    EXPECT_TRUE(printed() == expected);
    ExpectSameAnswers(classifier, Query{.k = 2, .needs_probabilities = false});
  });
}

TEST_P(FastPath, NearTiesAreScoredAgain) {
  // Every row becomes the first, give or take a rounding error. In a tree it is the branches that
  // must be even, so there the rows all but vanish.
  const float scale = GetParam() == "-loss hs" ? 1e-7F : 1;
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
    EXPECT_GT(rescored, 0);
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

TEST_P(FastPath, ScoresStayWellInsideTheMargin) {
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  const OutputRows rows(classifier.model().parts().output);
  ExactEncoder exact_encoder(classifier.features(), classifier.input());
  WordCache cache(1 << 20);
  const auto fast_encoder = MakeFastEncoder(classifier.features(), classifier.input(), cache);
  std::vector<HiddenStats> stats(texts.size());
  const RowView exact = exact_encoder.Encode(texts, stats);
  const RowView fast = fast_encoder->Encode(texts, stats);

  const size_t width = simd::RoundUp(rows.size(), kPanelWidth);
  std::vector<float> panels(width * rows.dim());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t j = 0; j < rows.dim(); ++j) panels[PanelIndex(row, j, rows.dim())] = rows[row][j];
  }
  std::vector<float> scores(texts.size() * width);
  ScoreLines(panels.data(), fast, texts.size(), {scores.data(), width}, Rounding::kQuickest);

  float worst = 0;
  for (size_t text = 0; text < texts.size(); ++text) {
    for (size_t row = 0; row + 1 < rows.size(); ++row) {
      const ScoreMargin margin(stats[text].noise, rows.norms()[row], rows.dim());
      const float truth = Dot(rows[row], exact.Floats(text), rows.dim());
      const float unfused = Dot(rows[row], fast.Floats(text), rows.dim());
      for (const float score : {unfused, scores[text * width + row]}) {
        worst = std::max(worst, std::abs(score - truth) / margin(score));
      }
    }
  }
  EXPECT_THAT(worst, testing::AllOf(testing::Gt(0), testing::Lt(0.5)));
}

TEST_P(FastPath, HiddenVectorsIgnoreTheCacheOtherThreadsTheBatchAndTheTarget) {
  const Classifier classifier{LoadModel(Path("m.bin"), context)};
  const auto encode = [&](WordCache& cache, size_t batch) {
    const auto encoder = MakeFastEncoder(classifier.features(), classifier.input(), cache);
    std::vector<float> all;
    for (size_t first = 0; first < texts.size(); first += batch) {
      std::vector<HiddenStats> stats(std::min(batch, texts.size() - first));
      const RowView hidden = encoder->Encode(std::span(texts).subspan(first, stats.size()), stats);
      for (size_t i = 0; i < stats.size(); ++i) {
        all.insert(all.end(), hidden.Floats(i), hidden.Floats(i) + hidden.dim);
        all.push_back(stats[i].noise);
      }
    }
    return all;
  };
  WordCache roomy(WordCache::BytesFor(1));
  const std::vector<float> expected = encode(roomy, texts.size());
  WordCache cramped(100000);
  parallel::ThreadPool(4).RunOnAll(
      [&](int worker) { EXPECT_TRUE(encode(cramped, 1 + 7 * worker) == expected); });
  test::ForEachTarget([&] { EXPECT_TRUE(encode(cramped, 50) == expected); });
}

using QuantizedRows = test::FastTextOracle;

TEST_F(QuantizedRows, SumToTheSameBitsDecodedEarlyOrLate) {
  Train("m", "-dim 7");
  Output("fasttext quantize -input train.txt -output m -qnorm -cutoff 300 -verbose 0");
  const std::string bytes = Read("m.ftz");
  const auto sums = [&](size_t decode_limit) {
    const InputRows rows(formats::ParseFastTextModel(bytes).input, decode_limit);
    std::vector<float> values(2 * rows.dim());
    rows.Add(std::vector<uint32_t>{5, 5, 299, 0, 17, 42}, values.data());
    rows.AddLists(std::vector<uint32_t>{3, 3, 8, 9, 299}, std::vector<size_t>{2, 5},
                  {values.data(), rows.dim()});
    return values;
  };
  EXPECT_EQ(sums(0), sums(InputRows::kDefaultDecodeLimit));
}

}  // namespace
}  // namespace latent::fasttext
