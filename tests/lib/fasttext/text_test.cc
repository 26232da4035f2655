// Tokens, hashes, n-grams and the vocabulary.
#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <set>

#include "formats/text.h"
#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/features.h"
#include "lib/fasttext/random.h"
#include "lib/fasttext/train/job/training_text.h"
#include "lib/fasttext/train/job/vocabulary.h"
#include "tests/support/fasttext_sandbox.h"

namespace latent::fasttext {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

std::string RandomBytes(std::mt19937& random, size_t length, std::string_view alphabet) {
  std::string text(length, ' ');
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

std::vector<uint32_t> RowsOf(const formats::FastTextModel& model, std::string_view text) {
  const Features features(model);
  std::vector<uint32_t> rows;
  ExampleWalker walker(features, RowBuffer::AppendTo(rows));
  Tokenizer tokenizer(text);
  for (Token token; tokenizer.Next(token);) walker.Add(token);
  walker.Finish();
  return rows;
}

// The definition, with nothing shared or skipped.
std::vector<uint32_t> PlainNgrams(const std::string& word,
                                  const formats::FastTextSettings& settings) {
  const std::string wrapped = "<" + word + ">";
  std::vector<size_t> starts;
  for (size_t i = 0; i <= wrapped.size(); ++i) {
    if ((wrapped[i] & 0xC0) != 0x80) starts.push_back(i);
  }
  const int characters = static_cast<int>(starts.size()) - 1;
  std::vector<uint32_t> rows;
  for (int first = 0; first < characters; ++first) {
    for (int n = std::max(settings.minn, 1); n <= settings.maxn && first + n <= characters; ++n) {
      if (n == 1 && (first == 0 || first == characters - 1)) continue;
      rows.push_back(HashText(wrapped.substr(starts[first], starts[first + n] - starts[first])) %
                     settings.bucket);
    }
  }
  return rows;
}

TEST(Tokenizer, AgreesWithAByteByByteSplit) {
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    const std::string text =
        RandomBytes(random, random() % 60, "aaaaaaaaaaaaaaab!\x01\x1F\xA0\xFF \t\n\v\f\r\0"sv);
    Tokenizer tokenizer(text);
    Token token;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find_first_of(" \t\n\v\f\r\0"sv, start), text.size());
      if (end == start) continue;
      const std::string expected = text.substr(start, end - start);
      ASSERT_TRUE(tokenizer.Next(token));
      ASSERT_EQ(token.text, expected);
      ASSERT_EQ(token.hash, Token(expected).hash);
    }
    ASSERT_FALSE(tokenizer.Next(token));
  }
}

TEST(Features, AWordThatIsListedTwiceLeavesLaterNumbersAlone) {
  const formats::FastTextModel model{.words = {{"a", 1}, {"a", 1}, {"b", 1}}, .labels = {{"x", 1}}};
  EXPECT_THAT(RowsOf(model, "b a"), ElementsAre(2, 0));
  EXPECT_THAT(Features(model).Find(Token("x")), testing::FieldsAre(true, 0));
}

TEST(Features, HashesSignExtend) {
  EXPECT_EQ(HashText("a"), 0xE40C292C);
  EXPECT_EQ(HashText("</s>"), 0xD79C9359);
  EXPECT_EQ(HashText("é"), 0x3CFA68C1);
  EXPECT_EQ(HashText("<中>"), 0xB834EE48);
  EXPECT_THAT(RowsOf({.settings = {.word_ngrams = 2}}, "a __label__x b"), ElementsAre(152201));
}

TEST(Features, CharacterNgramsFollowTheDefinitionForAnyBytes) {
  std::mt19937 random(4);
  for (int round = 0; round < 1000; ++round) {
    const formats::FastTextSettings settings{.bucket = static_cast<int>(1 + random() % 2000000000),
                                             .minn = static_cast<int>(random() % 5),
                                             .maxn = static_cast<int>(random() % 7)};
    const size_t length = round % 100 == 0 ? 3 * RowBuffer::kCapacity : 1 + random() % 12;
    const std::string word = RandomBytes(random, length, "ab\xC3\xE4\x80\xBF");
    ASSERT_EQ(RowsOf({.settings = settings}, word), PlainNgrams(word, settings));
  }
}

TEST(Cleaning, FollowsTurbosRules) {
  const auto clean = [](std::string_view text, Cleaning cleaning) {
    std::string cleaned;
    AppendCleaned(cleaned, text, cleaning);
    return cleaned;
  };
  EXPECT_EQ(clean("İΣ Ⱥ\xFF!", {.lowercase = true}), "i\u0307σ ⱥ\xFF!");
  EXPECT_EQ(clean("Don't\t٣3 a_b\u200D\u00A0e\u0301—Ⅷ\xFF\xC3", {.normalize = true}),
            "dont\t a_b\u200D\u00A0e\u0301ⅷ");
  EXPECT_EQ(clean("\u3000 A\u2029\u00A0b \x1F\u00A0", {.unicode_breaks = true}), "A \u00A0b");
}

TEST(Random, GivesFastTextsNumbers) {
  Random random(0);
  EXPECT_EQ(random.Next(), 48271);
  EXPECT_EQ(random.Next(), 182605794);
  EXPECT_EQ(Random(1).Real(), 0.08503244871743366);
}

TEST(Random, ShufflesAsTheStandardLibraryOfFastTextDoes) {
  for (const size_t size : {0, 1, 2, 3, 256, 257, 46340, 46341}) {
    std::vector<size_t> ours(size);
    std::iota(ours.begin(), ours.end(), 0);
    std::vector<size_t> theirs = ours;
    Random(1234).Shuffle(std::span(ours));
    std::shuffle(theirs.begin(), theirs.end(), std::minstd_rand(1234));
    EXPECT_TRUE(ours == theirs) << size;
  }
}

TEST(TrainingText, AShuffleMixesAllItsRunsAndLosesNothing) {
  constexpr int kLines = 50000;
  TrainingText text("", {.shuffle_seed = 7, .run_bytes = 20000});
  for (int line = 0; line < kLines; ++line) text.Append(std::to_string(line) + "\n");
  text.Finish();
  std::vector<int> order;
  std::string block;
  for (size_t number = 0; number < text.blocks(); ++number) {
    text.Read(number, block);
    for (std::string_view rest = block; !rest.empty();)
      order.push_back(formats::ParseNumber<int>(formats::TakeLine(rest)).value());
  }
  ASSERT_EQ(order.size(), kLines);
  int rises = 0;
  for (size_t i = 1; i < order.size(); ++i) rises += order[i] > order[i - 1] ? 1 : 0;
  EXPECT_NEAR(rises, kLines / 2.0, kLines / 100.0);
  EXPECT_NEAR(std::accumulate(order.begin(), order.begin() + 1000, 0) / 1000.0, kLines / 2.0,
              kLines / 10.0);
  EXPECT_EQ(std::set(order.begin(), order.end()).size(), kLines);
}

TEST(TrainingText, ItsBlocksDoNotDependOnHowItArrives) {
  std::string all = test::LabelledText(3000, 5, 1);
  std::replace(all.begin(), all.begin() + 200'000, '\n', ' ');
  const auto blocks_of = [&](size_t step) {
    TrainingText text("", {.cuts_lines = true});
    for (size_t at = 0; at < all.size(); at += step) text.Append(all.substr(at, step));
    text.Finish();
    std::vector<std::string> blocks(text.blocks());
    for (size_t i = 0; i < blocks.size(); ++i) text.Read(i, blocks[i]);
    return blocks;
  };
  const std::vector<std::string> blocks = blocks_of(all.size());
  EXPECT_TRUE(blocks.front().ends_with(' '));
  EXPECT_TRUE(std::accumulate(blocks.begin(), blocks.end(), std::string()) == all);
  for (const size_t step : {997, 65536, 131073}) EXPECT_TRUE(blocks_of(step) == blocks) << step;
}

TEST(Vocabulary, DropsTheRarestTokensWheneverItOverflows) {
  Vocabulary vocabulary("#", 1, 3);
  const std::vector<std::string> words = {"a", "#x", "a", "#x", "b", "c", "b", "a"};
  vocabulary.Count(std::vector<Token>(words.begin(), words.end()));
  parallel::ThreadPool pool(1);
  vocabulary.Prune(1, 0, pool);
  EXPECT_THAT(vocabulary.words(),
              ElementsAre(testing::FieldsAre("a", 3), testing::FieldsAre("b", 1)));
  EXPECT_THAT(vocabulary.labels(), ElementsAre(testing::FieldsAre("#x", 2)));
  EXPECT_EQ(vocabulary.tokens(), 8);
}

TEST(Vocabulary, PartsCountAsOneTableDoesAndOverflowAlikeOnAnyThreads) {
  TrainingText text("", {});
  text.Append(test::LabelledText(20000, 18, 1));
  text.Finish();
  using Counts = std::vector<std::pair<std::string, int64_t>>;
  const auto count = [&](size_t parts, size_t limit, int threads) {
    data::Context context(threads);
    Vocabulary vocabulary("__label__", parts, limit);
    vocabulary.Count(text, context);
    vocabulary.Prune(2, 0, context.pool());
    Counts counts;
    for (const auto* tokens : {&vocabulary.words(), &vocabulary.labels()}) {
      EXPECT_TRUE(std::ranges::is_sorted(*tokens, std::greater(), &formats::CountedToken::count));
      for (const auto& [token, times] : *tokens) counts.emplace_back(token, times);
    }
    return counts;
  };
  const auto sorted = [](Counts counts) {
    std::ranges::sort(counts);
    return counts;
  };
  const Counts whole = count(64, Vocabulary::kDefaultLimit, 3);
  EXPECT_TRUE(sorted(whole) == sorted(count(1, Vocabulary::kDefaultLimit, 1)));
  const Counts overflowed = count(64, 6400, 1);
  EXPECT_LT(overflowed.size(), whole.size());
  EXPECT_TRUE(overflowed == count(64, 6400, 7));
}

}  // namespace
}  // namespace latent::fasttext
