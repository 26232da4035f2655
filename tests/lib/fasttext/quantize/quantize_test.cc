#include "lib/fasttext/quantize/quantize.h"

#include <gmock/gmock.h>

#include "lib/fasttext/evaluate/evaluate.h"
#include "lib/fasttext/train/trainer.h"
#include "tests/support/fasttext_sandbox.h"

namespace latent::fasttext {
namespace {

TEST(Quantize, FitsTheSizeRetrainsWhatIsLeftAndStaysAccurate) {
  data::Context context;
  const TrainOptions options{.dim = 8, .minn = 2, .maxn = 3, .bucket = 2000};
  const Corpus corpus = BuildCorpus(test::LabelledExamples(600, 6, 1), options, context);
  const Model model = Train(corpus, options, context);
  size_t retrained_rows = 0;
  const auto retrain = [&](const Model& pruned) {
    retrained_rows = formats::RowsOf(pruned.parts().input);
    return Retrain(pruned, corpus, options, context);
  };
  const Model small = Quantize(model, {.max_bytes = 16000, .retrain = retrain}, context);

  size_t bytes = 0;
  small.Write([&](std::string_view piece) { bytes += piece.size(); });
  EXPECT_THAT(bytes, testing::AllOf(testing::Gt(15500), testing::Le(16000)));
  EXPECT_EQ(formats::RowsOf(small.parts().input), retrained_rows);
  const auto precision = [&](const Model& tested) {
    return Evaluate(Classifier(tested), test::LabelledExamples(300, 6, 2), {}, false, context)
        .overall()
        .precision();
  };
  EXPECT_GT(precision(model), 0.85);
  EXPECT_NEAR(precision(small), precision(model), 0.05);
  EXPECT_NEAR(precision(Compact(model, formats::RowType::kInt8, context)), precision(model), 0.01);
}

}  // namespace
}  // namespace latent::fasttext
