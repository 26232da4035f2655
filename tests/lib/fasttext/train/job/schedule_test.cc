#include "lib/fasttext/train/job/schedule.h"

#include <gmock/gmock.h>

namespace latent::fasttext {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;

constexpr CorpusSize kManyLabels{.examples = 20'000, .tokens = 500'000, .labels = 1000};

TEST(Schedule, EffortFollowsTheLabelsAndTheLengthOfExamples) {
  EXPECT_THAT(ChooseSchedule({}, {}, kManyLabels), FieldsAre(30, 1));
  EXPECT_THAT(ChooseSchedule({}, {}, {20'000, 500'000, 2}), FieldsAre(5, 0.1));
  EXPECT_THAT(ChooseSchedule({}, {}, {20'000, 500'000, 40}), FieldsAre(5, DoubleNear(0.7, 1e-9)));
  EXPECT_THAT(ChooseSchedule({}, {.minn = 2, .maxn = 4}, {20'000, 500'000, 10}), FieldsAre(10, 1));
  EXPECT_THAT(ChooseSchedule({}, {}, {2, 6, 2}), FieldsAre(200, DoubleNear(0.3, 1e-9)));
}

TEST(Schedule, AGentleOneMakesUpForItsRateOnlyIfItIsShort) {
  EXPECT_THAT(ChooseGentleSchedule({}, {}, kManyLabels), FieldsAre(30, 0.25));
  EXPECT_THAT(ChooseGentleSchedule({}, {}, {2, 40, 5}), FieldsAre(800, 0.25));
}

TEST(Schedule, ALargeCorpusGetsFiveEpochs) {
  EXPECT_EQ(ChooseSchedule({}, {}, {125'000, 500'000, 100'000}).epoch, 5);
  EXPECT_EQ(ChooseSchedule({}, {}, {1000, 3'000'000, 100}).epoch, 5);
}

TEST(Schedule, WhatIsGivenIsKept) {
  EXPECT_THAT(ChooseSchedule({.epoch = 125}, {}, kManyLabels),
              FieldsAre(125, DoubleNear(0.7, 1e-9)));
  EXPECT_THAT(ChooseSchedule({.lr = 3}, {}, kManyLabels), FieldsAre(30, 3));
  EXPECT_THAT(ChooseSchedule({.exact = true}, {}, kManyLabels), FieldsAre(5, 0.1));
  EXPECT_THAT(ChooseSchedule({}, {.kind = formats::ModelKind::kCbow}, kManyLabels),
              FieldsAre(5, 0.05));
}

}  // namespace
}  // namespace latent::fasttext
