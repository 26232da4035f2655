#include "lib/fasttext/evaluate/scorecard.h"

#include <gmock/gmock.h>

#include "lib/fasttext/evaluate/metric.h"

namespace latent::fasttext {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Scorecard, CountsHitsMistakesAndLabelsThatTheModelLacks) {
  Scorecard card(2, /*remembers=*/true);
  const auto add = [&](const std::vector<uint32_t>& gold, uint32_t label, float probability) {
    card.Add(gold, std::vector<Prediction>{{label, LogProbOf(probability)}});
  };
  add({0}, 0, 0.9F);
  add({1}, 0, 0.8F);
  add({0, 1}, 1, 0.7F);
  add({card.UnknownLabel("new")}, 0, 0.6F);
  add({}, 1, 0.5F);

  EXPECT_EQ(card.UnknownLabel("new"), 2);
  EXPECT_THAT(card.by_label(),
              ElementsAre(FieldsAre(2, 3, 1, 0), FieldsAre(2, 2, 1, 0), FieldsAre(1, 0, 0, 0)));
  EXPECT_DOUBLE_EQ(card.MacroF1(), (0.4 + 0.5 + 0) / 3);
  EXPECT_THAT(card.Confusions(9), ElementsAre(FieldsAre(1, 0, 1), FieldsAre(2, 0, 1)));
  const Metric::Value best = Metric("recallAtPrecision:60").Of(card, std::nullopt);
  EXPECT_DOUBLE_EQ(best.value, 0.4);
  EXPECT_THAT(best.threshold, testing::Optional(testing::DoubleNear(0.7, 2e-6)));
}

}  // namespace
}  // namespace latent::fasttext
