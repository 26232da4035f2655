#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/list_writer.h"
#include "formats/hmm/sequences/symbol_scanner.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/hmm/word_class.h"

namespace latent::formats {
namespace {

using Strings = std::vector<std::string>;

std::string RandomText(std::mt19937& random, const Strings& words, const Strings& gaps) {
  std::string text;
  const std::string& usual = gaps[random() % gaps.size()];
  const size_t kinds = 1 + random() % words.size();
  for (int i = 0; i < 200; ++i) {
    text += words[random() % kinds];
    text += random() % 12 == 0 ? gaps[random() % gaps.size()] : usual;
  }
  return text + '\n';
}

// Hands `scan` what it left and then `step` more bytes, until the text is used up.
template <class Scan>
void Feed(const std::string& text, size_t step, const Scan& scan) {
  std::string window;
  for (size_t at = 0; at < text.size(); at += step) {
    window += text.substr(at, step);
    std::string_view rest = window;
    scan(rest);
    window = std::string(rest);
  }
}

// The shortcut gets room for `room` values.
Strings ScanSymbols(const std::string& text, const Alphabet& alphabet,
                    SymbolScanner::Options options, size_t step, size_t room) {
  using Token = SymbolScanner::Token;
  SymbolScanner scanner(options);
  Strings events;
  std::vector<uint32_t> values(room);
  Feed(text, step, [&](std::string_view& rest) {
    while (true) {
      const size_t count = room == 0 ? 0 : scanner.TakeKnown(rest, alphabet, values);
      for (size_t i = 0; i < count; ++i) events.emplace_back(alphabet[values[i]]);
      std::string_view symbol;
      const Token token = scanner.Next(rest, symbol);
      if (token == Token::kNeedMore) return;
      if (token == Token::kLineEnd && options.passes_line_ends) continue;
      events.emplace_back(token == Token::kCell ? symbol : "<end>");
    }
  });
  return events;
}

TEST(Alphabet, OnlyNumbersHaveOtherSpellings) {
  Alphabet names;
  EXPECT_EQ(names.Add("0"), 0);
  EXPECT_EQ(names.Add("10"), 1);
  EXPECT_EQ(names.FindByte('0'), 0);
  EXPECT_EQ(names.Find("00"), Alphabet::kAbsent);
  const Alphabet numbers = Alphabet::Numbers(11);
  for (const char* ten : {"10", "010", "10.0"}) EXPECT_EQ(numbers.Find(ten), 10);
  for (const char* other : {"11", "-1", "1.5"}) EXPECT_EQ(numbers.Find(other), Alphabet::kAbsent);
}

TEST(SymbolScanner, SplitsAtItsOneSeparator) {
  EXPECT_EQ(ScanSymbols("a, b c,,\n,\"d,e\"\r\n\n", {}, {','}, 99, 0),
            (Strings{"a", "b c", "", "", "<end>", "", "\"d,e\"", "<end>", "<end>"}));
  EXPECT_EQ(ScanSymbols(" 1,000\u00A0,\t;\na\n", {}, {' '}, 99, 0),
            (Strings{"1,000", ",", ";", "<end>", "a", "<end>"}));
}

TEST(SymbolScanner, NeitherTheShortcutNorTheCutsChangeAnything) {
  const Strings words = {"0",        "1",     "?",   "+",  "12", "é",      "1234567",
                         "12345678", "a\x01", "a,b", "xy", "\"", "\"0,1\""};
  const Strings gaps = {" ",  ",",    "\t", "\n", "\r\n",   ", ",
                        ",,", " \n,", "  ", ";",  "\u00A0", "\u3000;"};
  Alphabet alphabet;
  for (const std::string& word : words) {
    if (word != "?" && word != "xy") alphabet.Add(word);
  }
  for (const char* name : {",", " ", "0 1", "a"}) alphabet.Add(name);

  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = RandomText(random, words, gaps);
    const SymbolScanner::Options options{" ,;\t\n"[round % 5], round % 2 == 0, true, round % 4 < 2};
    ASSERT_EQ(ScanSymbols(text, alphabet, options, 1 + random() % 400, 1 + random() % 30),
              ScanSymbols(text, alphabet, options, text.size(), 0))
        << text;
  }
}

TEST(FindSeparators, LeavesOutPaddingAndQuotedCells) {
  EXPECT_EQ(FindSeparators("a, b ,c\r\n", ""), ",");
  EXPECT_EQ(FindSeparators("\"New York\";\"a,\"\" b\"\n", ""), ";");
  EXPECT_EQ(FindSeparators("light rain\tsun\n", ""), " \t");
  EXPECT_EQ(FindSeparators("yes , sir\n", ""), ",");
  EXPECT_EQ(FindSeparators("yes , sir\n", ","), " ,");
  EXPECT_EQ(FindSeparators("  one\u00A0\n", ","), "");
}

TEST(WholeNumber, IsExactAtAnySize) {
  for (const char* one : {"1", "01", "+1", "1.", "1.000", "1.000000000000000000e+00", "10e-1"})
    EXPECT_EQ(WholeNumber(one), "1") << one;
  EXPECT_EQ(WholeNumber("-0.0"), "0");
  EXPECT_EQ(WholeNumber("-0624430012345678901.0"), "-624430012345678901");
  for (const char* other : {"1.5", "1e30", "5+", "-", "nan", "inf", "1,0", ""})
    EXPECT_EQ(WholeNumber(other), std::nullopt) << other;
}

TEST(ListWriter, SpellsNamesOfAnyLength) {
  Alphabet alphabet;
  std::string expected;
  std::string text;
  ListWriter list([&](std::string_view more) { text += more; }, alphabet);
  for (const size_t size : {1, 5, 6, 7, 8, 4096}) {
    const std::vector<uint32_t> values(40, alphabet.Add(std::string(size, 'a' + size % 26)));
    for (const uint32_t value : values) (expected += ' ') += alphabet[value];
    list.Append(values, {});
  }
  EXPECT_EQ(text, expected.substr(1));
}

TEST(ListWriter, RoundsConfidences) {
  std::string text;
  for (const float confidence : {0.0F, 0.25F, 0.0123456F, 0.9999999F, 1.0F}) {
    AppendConfidence(text += ' ', confidence);
  }
  EXPECT_EQ(text, " 0.000000 0.250000 0.012346 1.000000 1.000000");
}

// Models on disk depend on these names.
TEST(WordClasses, KnowShapesAndSuffixesInAnyScript) {
  EXPECT_EQ(WordClasses("Я-Ж"), (Strings{"<unknown>", "<unknown:A->", "<unknown:A-:ж>",
                                         "<unknown:A-:-ж>", "<unknown:A-:я-ж>"}));
  EXPECT_EQ(WordClasses("Walking").back(), "<unknown:Aa:lking>");
  EXPECT_EQ(WordClasses("1,984").back(), "<unknown:0:0,000>");
  EXPECT_EQ(WordClasses("東京").back(), "<unknown:x:東京>");
  EXPECT_EQ(WordClasses("a\xFF").back(), "<unknown:a:a\uFFFD>");
}

}  // namespace
}  // namespace latent::formats
