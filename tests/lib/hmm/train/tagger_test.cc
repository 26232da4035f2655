#include "lib/hmm/train/tagger.h"

#include <gmock/gmock.h>

#include "formats/hmm/word_class.h"

namespace latent::hmm {
namespace {

TEST(TrainTagger, SmoothsCountsTowardsTheSharesOfAllTags) {
  TagCounts counts;
  for (const char* noun : {"cat", "dog", "cat"}) {
    counts.Add("the", "DET");
    counts.Add(noun, "NOUN");
    counts.EndSentence();
  }
  const formats::HmmParameters model = TrainTagger(counts);
  EXPECT_THAT(model.states.Names(), testing::ElementsAre("DET", "NOUN"));
  // Five more successors are shared evenly. No noun has one, since sentences are kept apart.
  EXPECT_DOUBLE_EQ(model.start[0], 5.5 / 8);
  EXPECT_DOUBLE_EQ(model.transition[0][1], 5.5 / 8);
  EXPECT_DOUBLE_EQ(model.transition[1][0], 0.5);

  const auto noun = [&](std::string_view word) {
    return model.emission[1][model.symbols.Find(word)];
  };
  EXPECT_NEAR(noun("cat") / noun("dog"), 2, 0.05);
  EXPECT_LT(noun("the"), noun("dog") / 10);
  EXPECT_GT(noun(formats::kAnyUnknownWord), 0);
  EXPECT_DOUBLE_EQ(model.emission[1].Sum(), 1);
}

}  // namespace
}  // namespace latent::hmm
