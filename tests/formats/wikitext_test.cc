#include "formats/wikitext.h"

#include <gtest/gtest.h>

#include <array>

#include "formats/text.h"
#include "lib/simd/random.h"

namespace latent::formats {
namespace {

// With single spaces between its words.
std::string Prose(std::string_view wikitext) {
  std::string prose;
  AssignProse(prose, wikitext);
  std::string words;
  for (const char c : prose) {
    if (!IsWhitespace(c) || !words.ends_with(' ')) words += IsWhitespace(c) ? ' ' : c;
  }
  return std::string(Trimmed(words));
}

TEST(WikitextTest, KeepsWhatAReaderSees) {
  EXPECT_EQ(Prose("== Early life ==\n* ''She'' met [[Ada]]s [[Paris, France|in Paris]]."),
            "Early life She met Adas in Paris.");
  EXPECT_EQ(
      Prose(
          "[[File:A.jpg|thumb|A [[red]] fox]] [[File:B.png|20px]] [[Category:Foxes]] [[de:Fuchs]]"),
      "A red fox");
  EXPECT_EQ(Prose("[[Star Wars: A New Hope]] and [[Alien: Covenant]]"),
            "Star Wars: A New Hope and Alien: Covenant");
  EXPECT_EQ(Prose("See [https://example.org/a?b=c the site] or http://example.org/x now"),
            "See the site or now");
  EXPECT_EQ(Prose("CO<sub>2</sub>&nbsp;caf&#233; &#xE9; R&amp;D a<br/>b 1 < 2"),
            "CO2 café é R&D a b 1 < 2");
  EXPECT_EQ(Prose("{| class=\"wikitable\"\n|+ Title\n! a !! b\n|-\n| align=left | one || "
                  "[[x|two]]\n|}\nend"),
            "Title a b one two end");
}

TEST(WikitextTest, KeepsLinksToOtherWikisAndNamedLetters) {
  EXPECT_EQ(Prose("[[wikt:entropy|entropy]] Caf&eacute; Stra&szlig;e"),
            "entropy Cafe\u0301 Straße");
}

TEST(WikitextTest, DropsWhatIsNotProse) {
  EXPECT_EQ(Prose("[[Category:Living people|Smith, John]] [[File:x.jpg|thumb|upright 1.2]]"), "");
  EXPECT_EQ(Prose("a{{box|x={{cite|[[y]]}}\n|z=1\n|}}b<ref name=\"n\">note</ref>c<ref name=n/>d"),
            "a b c d");
  EXPECT_EQ(Prose("a <!-- {{ --> b <math>x^{2}}</math> __NOTOC__ c"), "a b c");
}

TEST(WikitextTest, LosesNothingToMarkupThatIsNeverClosed) {
  EXPECT_EQ(Prose("a {{b [[c <ref>d"), "a b c d");
  EXPECT_EQ(Prose("a }} b ]] c"), "a b c");
}

TEST(WikitextTest, AnyMixOfMarkupGivesUtf8ThatIsNoLonger) {
  constexpr auto kPieces = std::to_array<std::string_view>(
      {"{{", "}}", "[[", "]]", "|", "||", "\n", "{|", "<ref>", "</ref>", "<", "&#", "55296;", "é",
       "http", "://", "__", " ", ":"});
  simd::Random random(5);
  std::string prose;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    while (random.Below(16) > 0) text += kPieces.at(random.Below(kPieces.size()));
    AssignProse(prose, text);
    ASSERT_TRUE(IsUtf8(prose) && prose.size() <= text.size()) << text;
  }
}

}  // namespace
}  // namespace latent::formats
