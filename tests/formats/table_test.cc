#include "formats/table.h"

#include <gmock/gmock.h>

#include <random>

#include "formats/format_error.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using testing::ElementsAre;

Rows RowsOf(std::string_view text, char separator) {
  Rows rows;
  ForEachRow(text, separator, [&](auto cells) { rows.emplace_back(cells.begin(), cells.end()); });
  return rows;
}

TEST(Table, QuotesProtectSeparatorsLineBreaksAndQuotes) {
  EXPECT_EQ(RowsOf("a, \"b,\r\n\"\"c\"\"\" ,5\" disk\r\n,,\n\"\",\"\"\n \" x\",,\"\"\"\"", ','),
            (Rows{{"a", "b,\r\n\"c\"", "5\" disk"}, {" x", "", "\""}}));
}

TEST(Table, AQuoteThatEnclosesNothingIsTextInTsvAndAnErrorInCsv) {
  EXPECT_EQ(RowsOf("\"Hi\" she said\t1\n\"open\t2\nsay \"x\" now\t3\n", '\t'),
            (Rows{{"\"Hi\" she said", "1"}, {"\"open", "2"}, {"say \"x\" now", "3"}}));
  try {
    RowsOf("\"a\nb\",1\n\"open,2\n", ',');
    FAIL();
  } catch (const FormatError& error) {
    EXPECT_EQ(error.line(), 3);
  }
}

TEST(Table, ARowIsOpenUntilItsQuotesClose) {
  EXPECT_EQ(RowLength("1,\"a\nb\n", ',', false), std::string_view::npos);
  EXPECT_EQ(RowLength("1,\"a\nb\"\n2\n", ',', false), 8);
  EXPECT_EQ(RowLength("1,\"a\nb\n", ','), 5);
}

TEST(Table, TheHeaderIsTheFirstRowThatNamesTheColumns) {
  const std::vector<std::string> columns = {"größe", "text"};
  const auto header =
      FindHeader("sep=;\nText, by size\n;;\n\"ID\"; GRÖSSE ;\"Text\"\n1;2;3\n", columns);
  ASSERT_TRUE(header);
  EXPECT_EQ(header->separator, ';');
  EXPECT_THAT(header->names, ElementsAre("ID", "GRÖSSE", "Text"));
  EXPECT_EQ(header->Find("text"), 2);
  EXPECT_FALSE(FindHeader("id,text\n", columns));
  EXPECT_EQ(FindHeader("text\na, b\n", std::span(columns).last(1))->separator, kNoSeparator);
  EXPECT_EQ(FindHeader("Text,text\n", std::span(columns).last(1))->Find("text"), 1);
  EXPECT_THAT([&] { FindHeader("größe,text,text\n", columns); },
              test::ThrowsWith("two columns are named 'text'"));
}

TEST(Table, WhatWeWriteIsReadBackAndIsNoFormula) {
  std::mt19937 random(1);
  constexpr std::string_view kAlphabet = "a1 ,;\t\"\r\n=-@\\";
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text(random() % 6, ' ');
    for (char& c : text) c = kAlphabet[random() % kAlphabet.size()];
    std::string csv = "x,";
    AppendCsvCell(csv, text);
    const std::string expected = (OpensLikeFormula(Trimmed(text)) ? "'" : "") + text;
    ASSERT_EQ(RowsOf(csv + "\ny\n", ','), (Rows{{"x", expected}, {"y"}})) << Quote(text);

    std::string tsv;
    AppendTsvField(tsv, text);
    ASSERT_EQ(ParseTsvField(tsv), text);
    ASSERT_FALSE(tsv.starts_with('"') || OpensLikeFormula(tsv)) << Quote(text);
  }
  EXPECT_TRUE(OpensLikeFormula("=1+1") && OpensLikeFormula("-inf") && OpensLikeFormula("@a"));
  EXPECT_FALSE(OpensLikeFormula("-1.5") || OpensLikeFormula("a=b"));
}

TEST(Printable, LeavesNothingThatControlsATerminal) {
  EXPECT_EQ(Printable("é\x1b[2J\n\u009b\xe2\x80\xae\xff"), R"(é\x1b[2J\x0a\u009b\u202e\xff)");
}

}  // namespace
}  // namespace latent::formats
