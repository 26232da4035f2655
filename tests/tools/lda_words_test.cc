// How the lda- tools cut text into words, and which of those they keep.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class LdaWordsTest : public test::Sandbox {
 protected:
  // The dictionary's words, with spaces after them.
  std::string Words(const std::string& text, const std::string& flags = "") const {
    Write("text", text);
    return Output("lda-corpus text --min-df 1 --max-df 1 -o c " + flags +
                  " && tail -n +2 c_wordids.txt | cut -f2 | tr '\\n' ' '");
  }

  // Trains the model m on another program's list of these words.
  void TrainOn(const std::string& words, const std::string& flags = "",
               const std::string& comment = "") const {
    Write("words", words);
    const std::string size = std::to_string(std::ranges::count(words, '\n'));
    Write("m.mm", "%%MatrixMarket matrix coordinate real general\n" + comment + "1 " + size +
                      " 1\n1 1 1\n");
    Output("lda-train m.mm --vocab words --topics 1 -o m " + flags);
  }

  // The words that m finds in the text, in the model's order.
  std::string Found(const std::string& text, const std::string& flags = "") const {
    Write("text", text);
    return Output("lda-corpus text --vocab m -o c " + flags +
                  R"( && awk -F '\t' '$3 { printf "%s:%s ", $2, $3 }' c_wordids.txt)");
  }

  int Known(const std::string& text, const std::string& flags = "") const {
    Write("text", text);
    return std::stoi(Output("lda-infer m text " + flags + " | cut -f 2"));
  }
};

TEST_F(LdaWordsTest, CutsAndFoldsUnicode) {
  EXPECT_EQ(Words("CAFÉ cafe\u0301 Straße ﬁn co\u00ADop «ПРИВЕТ»—हिन्दी 東京\u200B大阪 x é 😀"),
            "café coop fin strasse привет हिन्दी 大阪 東京 ");
  EXPECT_EQ(Words("The B2B ２０ Élan x", "--keep-case --keep-digits --min-length 1"),
            "20 B2B x Élan ");
  EXPECT_EQ(Words("ok " + std::string(101, 'z') + " " + std::string(5000, 'z')), "ok ");
  EXPECT_EQ(Words("caf\xE9", "--encoding latin1"), "café ");
  EXPECT_EQ(Words("İki iki İKİ"), "iki ");
}

TEST_F(LdaWordsTest, KeepsDigitsUnderscoresAndContractionsInsideWords) {
  EXPECT_EQ(Words("CO2 B12 H5N1 1990 3.14 new_york _very_ __init__"),
            "b12 co2 h5n1 init new_york ");
  EXPECT_EQ(Words("won't Won’t it's bank's l'homme o'clock 'tis", "--stop-words none"),
            "bank homme it's o'clock tis won't ");
  EXPECT_EQ(Words("I won't, ain't, shan't and needn't go"), "go ");
}

TEST_F(LdaWordsTest, KeepsOneCharacterOfHanOrHangulAndRefusesUnsegmentedText) {
  EXPECT_EQ(Words("猫 喜欢 물 x"), "喜欢 猫 물 ");
  EXPECT_EQ(Words("猫 喜欢", "--min-length 2"), "喜欢 ");
  for (const char* text :
       {"我喜欢喝茶。", "猫はソファーで寝ています。", "วันนี้อากาศดีมากและฉันไปตลาด"}) {
    Write("raw", std::string("green tea\n") + text);
    EXPECT_TRUE(Fails("lda-corpus raw --min-df 1 -o raw", "raw:2: the text has no spaces")) << text;
  }
  EXPECT_EQ(Words("中华人民共和国", "--tokenized"), "中华人民共和国 ");
  EXPECT_EQ(Words("founded 中华人民共和国 officially proclaimed"),
            "founded officially proclaimed 中华人民共和国 ");
}

TEST_F(LdaWordsTest, TokenizedWordsStayAsTheyAreAndTheModelRemembers) {
  EXPECT_EQ(Words("U.S. \"a\" \" Straße\u3000c++ x 7 The", "--tokenized"),
            "\" \"a\" 7 Straße U.S. c++ x ");
  Output("lda-train c.mm --vocab c_wordids.txt --topics 1 -o m");
  EXPECT_EQ(Known("U.S. u.s. c++, \"a\" Straße"), 3);
}

TEST_F(LdaWordsTest, ATopWordCannotRunInASpreadsheetOrATerminal) {
  TrainOn("=a\u009Bb\n");
  EXPECT_EQ(Output("lda-topics m | cut -f 3"), "\\=a\\u009bb\n");
}

TEST_F(LdaWordsTest, FindsTheWordsOfAForeignDictionaryWhole) {
  TrainOn("new_york\nyork\nU.S.\nUS\nus\nmaße\nmasse\nοδος\ncovid-19\nc++\n1990\nwon\n");
  EXPECT_EQ(Found("(New_York), U.S., Maße ΟΔΟΣ COVID-19 C++ 1990."),
            "new_york:1 U.S.:1 maße:1 οδος:1 covid-19:1 c++:1 1990:1 ");
  EXPECT_EQ(Found("US\nus\nUs york-based old_york won't"), "york:1 US:1 us:2 won:1 ");
  EXPECT_EQ(Known("new_york, U.S. york"), 3);
  EXPECT_EQ(Known("new_york, U.S. york", "--tokenized"), 2);
}

TEST_F(LdaWordsTest, RefusesTextThatCannotReachAWordOfTheModel) {
  TrainOn("york\nnew york\n");
  Write("text", "new york york");
  for (const char* command :
       {"lda-infer m text", "lda-eval m --test text", "lda-corpus text --vocab m -o c",
        "lda-topics m --json --corpus text", "lda-train text --update m -o new"}) {
    EXPECT_TRUE(Fails(command, "'new york'; give a matrix, or add --tokenized")) << command;
  }
  EXPECT_EQ(Known("new york", "--tokenized"), 1);
  TrainOn("york\nnew york\n", "--tokenized");
  EXPECT_EQ(Known("new york York"), 1);
}

TEST_F(LdaWordsTest, ACorpusOfVersion1KeepsItsRules) {
  TrainOn("co\nwon\nyork\ni\u0307ki\n", "",
          "%latent-tokeniser keep-case=0 keep-digits=0 min-length=2\n");
  EXPECT_EQ(Known("CO2 won't new_york İki"), 4);
}

TEST_F(LdaWordsTest, FiltersWordsAndCountsEachFilter) {
  const std::string text = "the all most some one\nthe all most some\nall most\nall zebra x\n";
  EXPECT_EQ(Words(text), "zebra ");
  EXPECT_EQ(Words(text, "--stop-words none --min-df 2 --max-df 0.75"), "most some the ");
  EXPECT_EQ(Words(text, "--stop-words none --max-df 3 --max-terms 2"), "most some ");
  EXPECT_THAT(
      Shell("lda-corpus text --stop-words <(echo the) --max-df 3 --max-terms 1 -v -o c").err,
      HasSubstr("of 7 words in 4 documents, 2 are below --min-df 2, 1 above --max-df 3, 1 in "
                "--stop-words, 1 below --min-length and 1 past --max-terms"));
}

TEST_F(LdaWordsTest, CommonWordsAreDroppedOnlyWithoutAStopList) {
  Write("text", "war tax\nwar tax\nwar\nwar\n");
  EXPECT_EQ(Output("lda-corpus text -o c; cut -sf2 c_wordids.txt"), "tax\nwar\n");
  EXPECT_EQ(Output("lda-corpus text --stop-words none -o c; cut -sf2 c_wordids.txt"), "tax\n");
}

TEST_F(LdaWordsTest, RefusesToEmptyMostDocumentsUnasked) {
  Write("text", "war\nwar\ntax\npeace\ntrade\n");
  EXPECT_TRUE(Fails("lda-corpus text -o c", "3 of 5 documents have none of them; choose"));
  Output(R"(lda-corpus text --min-df 2 -o c; printf 'war\n\n\n\nwar' | lda-corpus -o c)");
}

TEST_F(LdaWordsTest, AStopEntryMatchesOnlyWhole) {
  Write("stop", "won't\nnew york\nwell-known\ncovid19\nc'est-à-dire\n");
  EXPECT_EQ(Words("won new well york covid dire", "--stop-words stop"),
            "covid dire new well won york ");
  EXPECT_EQ(Words("won't New York well-known covid19 c'est-à-dire cup new", "--stop-words stop"),
            "cup new ");
  Output("lda-train c.mm --topics 1 -o m");
  EXPECT_EQ(Known("new york, new cup"), 2);
}

TEST_F(LdaWordsTest, EveryEntryOfAStopFileCounts) {
  for (const char* list :
       {"flour | oven | butter", "words,flour,oven\nbutter,sugar", "word, flour\noven, butter",
        "#zebra\nflour  |  oven  |  butter", "# zebra\nFLOUR; oven\tbutter # zebra",
        " | zebra\nflour   | zebra\noven | zebra\nbutter", "['flour', 'oven',\n \"butter\"]",
        "aa bb cc dd flour oven butter", R"-(stop <- c("flour", "oven", "butter"))-",
        "- flour\n- oven\n- butter",
        "Mine\nzebra;Word\nzebra;flour\n;\nzebra;oven\n\"a\nb\";butter"}) {
    Write("stop", list);
    EXPECT_EQ(Words("flour oven butter zebra the", "--stop-words stop"), "the zebra ") << list;
  }
  EXPECT_EQ(Words("flour zebra the", "--stop-words english --stop-words stop"), "zebra ");
  EXPECT_EQ(Words("#tea tea , .", "--tokenized --stop-words <(printf '#tea\\n,')"), ". tea ");
  for (const char* list : {"flour oven butter", "aa bb\nflour oven butter", "flour 12\noven 9"}) {
    Write("stop", list);
    EXPECT_TRUE(Fails("lda-corpus text --stop-words stop -o d", "one entry or several")) << list;
  }
  EXPECT_TRUE(Fails("lda-corpus text --stop-words <(echo 'flour | oven') -o d", "a remark or"));
  Write("stop", "word,reason\nflour,zebra\noven,hot,zebra\n");
  EXPECT_TRUE(Fails("lda-corpus text --stop-words stop -o d", "stop:3: expected a cell for each"));
}

}  // namespace
}  // namespace latent
