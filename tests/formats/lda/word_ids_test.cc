#include "formats/lda/word_ids.h"

#include <gmock/gmock.h>

#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;

std::vector<WordId> Parse(std::string_view text) { return ParseDictionary(text, 3).entries; }

TEST(DictionaryTest, ReadsEveryFormOfATable) {
  const std::vector<WordId> expected = {{0, "1984"}, {1, "term"}, {5, "new york"}};
  for (const char* text :
       {"12\n1\tterm\t3\n0\t1984\t2\n5\tnew york\t1\n", "5\tnew york\n0\t1984\n1\tterm",
        " 12 \r\n\r\n0\t1984\t2\r\n1\tterm\t3 \r\n5\tnew york\t1\r\n",
        "12,,\n0,1984,2\n,,\n1,term,3\n5,\"new york\",1\n",
        "sep=;\n12\n0;1984\n1;term\n5;new york\n", ",0\n0,1984\n1,term\n5,new york\n",
        "Our words\n\nNote;Token;ID\n\"a\nb\";1984;0\n;term;1\n;new york;5\n"}) {
    EXPECT_EQ(Parse(text), expected) << text;
  }
}

TEST(DictionaryTest, OneColumnIsAListWhateverItHolds) {
  using Words = std::vector<std::string>;
  for (const Words& words : {Words{"1001", "1002", "1003"}, Words{"1,000", "2,500", "0,75"},
                             Words{"1990", "windows 10", "Smith, J"}, Words{"word", "\"", "\"a\""},
                             Words{"7", "a;b", ","}}) {
    const std::string list = words[0] + '\n' + words[1] + "\r\n" + words[2];
    for (const std::string header : {"", "Word\n", "Our words\n\nterm\n"}) {
      EXPECT_THAT(Parse(header + list),
                  ElementsAre(WordId{0, words[0]}, WordId{1, words[1]}, WordId{2, words[2]}));
    }
  }
}

TEST(DictionaryTest, KeepsQuotesAndSpacesThatTellWordsApart) {
  EXPECT_THAT(Parse("0\t\"a\"\t1\n1\tb \t1\n2\tb\t1\n3\t \t1\n4\t \u0345c\t1\n"),
              ElementsAre(WordId{0, "\"a\""}, WordId{1, "b "}, WordId{2, "b"}, WordId{3, " "},
                          WordId{4, " \u0345c"}));
  const std::vector<WordId> expected = {{0, "1,000"}, {1, "5\""}};
  for (const char* text : {"0,\"1,000\",1\n1,\"5\"\"\",1\n", "\"1,000\"\n5\"\n",
                           "\"\",\"x\"\n\"1\",\"1,000\"\n\"2\",\"5\"\"\"\n"}) {
    EXPECT_EQ(Parse(text), expected) << text;
  }
}

TEST(DictionaryTest, NamesEachAccident) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no words"},
      {"apple\t3\npear\t2\n", "expected a dictionary's"},
      {"word,count\napple,3\npear,2\n", "no column 'id'"},
      {"apple\npear\napple\n", "'apple' appears twice"},
      {"0\tapple\t3\n7\n", "expected a dictionary's"},
      {"0\tapple\tpie\t3\n", "expected a dictionary's"},
      {"-1\tapple\t3\n", "expected a dictionary's"},
      {"0\tapple\t3\n0\tpear\t3\n", "id 0 appears twice"},
      {"0\tapple\t3\n1\tapple\t3\n", "'apple' appears twice"},
      {"0\tcaf\xE9\t3\n", "not valid UTF-8"}};
  for (const auto& accident : cases) {
    EXPECT_THAT([&] { Parse(accident.first); }, ThrowsWith(accident.second)) << accident.first;
  }
}

}  // namespace
}  // namespace latent::formats
