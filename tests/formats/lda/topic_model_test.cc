#include "formats/lda/topic_model.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <functional>

#include "formats/format_error.h"
#include "formats/lda/word_ids.h"
#include "lib/io/input.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;

// Never regenerate this file: it stands for the models that users already have.
std::string Version1() {
  return io::Input(test::SourcePath("tests/formats/lda/version1.lda")).ReadAll();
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

TEST(WordIdsTest, ReadsEveryForm) {
  const std::vector<WordId> expected = {{0, "new york"}, {1, "1984"}, {5, "été"}};
  for (const char* text :
       {"12\n1\t1984\t3\n0\tnew york\t2\n5\tété\t1\n", "5\tété\t1\n0\tnew york\t2\n1\t1984\t3",
        " 12 \r\n\r\n0\tnew york\t2\r\n1\t1984\t3 \r\n5\tété\t1\r\n",
        "0\tnew york\n1\t1984\n5\tété\n"}) {
    EXPECT_EQ(ParseWordIds(text), expected) << text;
  }
  EXPECT_THAT(ParseWordIds("1984\r\nnew york\r\nb"),
              ElementsAre(WordId{0, "1984"}, WordId{1, "new york"}, WordId{2, "b"}));
}

TEST(WordIdsTest, KeepsQuotesAndSpacesThatTellWordsApart) {
  EXPECT_THAT(ParseWordIds("0\t\"a\"\t1\n1\tb \t1\n2\tb\t1\n3\t \t1\n4\t \u0345c\t1\n"),
              ElementsAre(WordId{0, "\"a\""}, WordId{1, "b "}, WordId{2, "b"}, WordId{3, " "},
                          WordId{4, " \u0345c"}));
  EXPECT_THAT(ParseWordIds("0,\"1,000\",1\n1,\"5\"\"\",1\n"),
              ElementsAre(WordId{0, "1,000"}, WordId{1, "5\""}));
}

TEST(WordIdsTest, NamesEachAccident) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no words"},
      {"12\n", "no words"},
      {"apple,3\npear,2\n", "expected a dictionary's"},
      {"apple\npear\napple\n", "'apple' appears twice"},
      {"apple 3\npear 2\n", "expected a dictionary's"},
      {"0 apple 3\n", "expected a dictionary's"},
      {"0\tapple\t3\n7\n", "expected a dictionary's"},
      {"0\tapple\tpie\t3\n", "expected a dictionary's"},
      {"-1\tapple\t3\n", "expected a dictionary's"},
      {"0\tapple\t3\n0\tpear\t3\n", "id 0 appears twice"},
      {"0\tapple\t3\n1\tapple\t3\n", "'apple' appears twice"},
      {"0\tcaf\xE9\t3\n", "not valid UTF-8"}};
  for (const auto& accident : cases) {
    EXPECT_THAT([&] { ParseWordIds(accident.first); }, ThrowsWith(accident.second));
  }
}

}  // namespace
}  // namespace latent::formats
