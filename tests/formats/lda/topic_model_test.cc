#include "formats/lda/topic_model.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <functional>

#include "formats/format_error.h"
#include "lib/io/input.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;

// Never regenerate this file: it stands for the models that users already have.
std::string Version1() {
  io::Context context;
  return io::Input(test::SourcePath("tests/formats/lda/version1.lda"), context).ReadAll();
}

std::string Serialise(const TopicModel& model) {
  std::string bytes;
  WriteTopicModel(model, [&](std::string_view more) { bytes += more; });
  return bytes;
}

TEST(TopicModelTest, ReadsAndRewritesVersion1) {
  const std::string bytes = Version1();
  const TopicModel model = ParseTopicModel(bytes);
  EXPECT_EQ(model.topics, 2);
  EXPECT_EQ(model.terms, 3);
  EXPECT_EQ(model.documents, 4);
  EXPECT_EQ(model.updates, 7);
  EXPECT_EQ(model.eta, 0.5);
  EXPECT_THAT(model.alpha, ElementsAre(0.25, 0.125));
  EXPECT_EQ(model.CountsOf(1)[0], 1.5);
  EXPECT_EQ(model.CountsOf(2)[1], 2);
  EXPECT_THAT(model.words, ElementsAre("café", "", "new york"));
  EXPECT_EQ(Serialise(model), bytes);
}

TEST(TopicModelTest, ReadsAndRewritesVersion2) {
  io::Context context;
  const std::string bytes =
      io::Input(test::SourcePath("tests/formats/lda/version2.lda"), context).ReadAll();
  const TopicModel model = ParseTopicModel(bytes);
  EXPECT_THAT(model.words, ElementsAre("co2", "new_york"));
  EXPECT_EQ(model.token_rules, TokenRules());
  EXPECT_THAT(model.stop_words, ElementsAre("<english>", "los angeles"));
  EXPECT_THAT(model.corpora, ElementsAre(testing::Field(&CorpusChecksum::terms, 2)));
  EXPECT_EQ(Serialise(model), bytes);
}

TEST(TopicModelTest, ReadsAndRewritesVersion3) {
  io::Context context;
  const std::string bytes =
      io::Input(test::SourcePath("tests/formats/lda/version3.lda"), context).ReadAll();
  const TopicModel model = ParseTopicModel(bytes);
  EXPECT_THAT(model.words, ElementsAre("new_york", "taxes"));
  EXPECT_EQ(model.token_rules, (TokenRules{.language = "en", .stem = true}));
  EXPECT_THAT(model.phrases, ElementsAre("new york"));
  EXPECT_THAT(model.names, ElementsAre("money", ""));
  EXPECT_THAT(model.seeds.of_topics, ElementsAre(ElementsAre("tax", "taxe*")));
  EXPECT_EQ(model.seeds.weight, 2);
  EXPECT_EQ(Serialise(model), bytes);
}

TEST(TopicModelTest, RefusesEveryChangedByte) {
  const std::string whole = Version1();
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 0x10;
    EXPECT_THROW(ParseTopicModel(changed), FormatError) << at;
  }
}

TEST(TopicModelTest, RefusesNonsenseBehindGoodChecksums) {
  static constexpr std::array<float, 6> kNegative = {1, 1, 1, 1, 1, -1};
  const std::vector<std::function<void(TopicModel&)>> damages = {
      [](TopicModel& model) { model.topics = 0; },
      [](TopicModel& model) { model.terms = 4; },
      [](TopicModel& model) { model.names = {"one"}; },
      [](TopicModel& model) {
        model.seeds = {{{"a"}, {"b"}, {"c"}}, 1};
      },
      [](TopicModel& model) { model.eta = NAN; },
      [](TopicModel& model) { model.eta = 1e300; },
      [](TopicModel& model) { model.alpha[0] = 1e-40F; },
      [](TopicModel& model) { model.alpha[1] = 0; },
      [](TopicModel& model) { model.counts = kNegative; },
      [](TopicModel& model) { model.words.pop_back(); }};
  const std::string good = Version1();
  for (const auto& damage : damages) {
    TopicModel model = ParseTopicModel(good);
    damage(model);
    EXPECT_THAT([&] { ParseTopicModel(Serialise(model)); }, ThrowsWith("damaged"));
  }
}

}  // namespace
}  // namespace latent::formats
