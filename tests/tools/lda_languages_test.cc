// Languages, stems and phrases, in lda-corpus and in the tools that read text with its models.
#include <gmock/gmock.h>

#include <algorithm>

#include "formats/lda/token_rules.h"
#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;
using testing::Not;

class LdaLanguagesTest : public test::Sandbox {
 protected:
  // Each word of the dictionary, with its number of documents.
  std::string Words(const std::string& text, const std::string& flags) const {
    Write("text", text);
    return Output("lda-corpus text --min-df 1 -o c " + flags +
                  R"( && awk -F '\t' '$3 { printf "%s:%s ", $2, $3 }' c_wordids.txt)");
  }

  // How many words of the text a model of the last corpus knows.
  int Known(const std::string& text) const {
    Write("query", text);
    return std::stoi(Output("lda-train c.mm --topics 1 -o m && lda-infer m query | cut -f 2"));
  }
};

TEST_F(LdaLanguagesTest, EachLanguageDropsEveryWordOfItsOwnList) {
  for (const std::string_view code : formats::kLanguages) {
    const std::string flag = "--language " + std::string(code);
    const std::string list = Output("lda-corpus --print-stop-words " + flag);
    EXPECT_GT(std::ranges::count(list, '\n'), 100) << code;
    EXPECT_EQ(Words(list + "zebra\n", flag + " --tokenized"), "zebra:1 ") << code;
  }
}

TEST_F(LdaLanguagesTest, FollowsTheCaseRulesOfALanguage) {
  EXPECT_EQ(Words("Die Maße UND die Masse für Straßen", "--language de"),
            "masse:1 maße:1 straßen:1 ");
  EXPECT_EQ(Words("ISPARTA ve İZMİR'de\nısparta için I\u0307zmir", "--language tr"),
            "izmir:2 ısparta:2 ");
  EXPECT_EQ(Known("İzmir’in Isparta"), 2);
  EXPECT_EQ(Words("Ο ΛΌΓΟΣ της\nλόγος", "--language el"), "λόγος:2 ");
  EXPECT_EQ(Words("L'homme qu'elle aime", "--language fr-CA"), "aime:1 homme:1 ");
}

TEST_F(LdaLanguagesTest, AListCanBeExtendedOrReplaced) {
  Write("own", "Katze\n");
  const std::string text = "der Hund the Katze";
  EXPECT_EQ(Words(text, "--language de --stop-words own"), "der:1 hund:1 the:1 ");
  EXPECT_EQ(Words(text, "--language de --stop-words own --stop-words builtin"), "hund:1 the:1 ");
  EXPECT_EQ(Words(text, "--language de --stop-words english"), "der:1 hund:1 katze:1 ");
  Output("lda-corpus --language de --print-stop-words | grep -vx der >edited");
  EXPECT_EQ(Words("der die das", "--language de --stop-words edited"), "der:1 ");
  EXPECT_TRUE(Fails("lda-corpus text --stop-words german -o c", "--language"));
  EXPECT_THAT(Output("lda-corpus --print-stop-words --stop-words own --stop-words english"),
              testing::AllOf(HasSubstr("\nkatze\n"), HasSubstr("\nwon't\n")));
}

TEST_F(LdaLanguagesTest, FindsTheWordsOfTextWithoutSpaces) {
  EXPECT_THAT(Words("我们喜欢喝咖啡。他在北京用Linux系统。", "--language zh"),
              testing::AllOf(HasSubstr("咖啡:1"), HasSubstr("北京:1"), HasSubstr("linux:1"),
                             Not(HasSubstr("我们"))));
  EXPECT_EQ(Known("北京的咖啡"), 2);
  EXPECT_EQ(Words("私は東京のコーヒーです。", "--language ja"), "コーヒー:1 東京:1 ");
  EXPECT_EQ(Words("ディストリビューションのパッケージファイル", "--language ja"),
            "ディストリビューション:1 パッケージ:1 ファイル:1 ");
  EXPECT_THAT(Words("ฉันชอบดื่มกาแฟที่โรงเรียน", "--language th"), HasSubstr("กาแฟ:1"));
  EXPECT_TRUE(Fails("lda-corpus text -o other", "--language"));
}

TEST_F(LdaLanguagesTest, AStemIsShownInItsCommonestFormAndFoundInAny) {
  EXPECT_EQ(Words("taxes taxed\ntaxes tax doe\ndoes running", "--language en --stem"),
            "doe:1 running:1 taxes:2 ");
  EXPECT_EQ(Known("Taxing runs does"), 2);
  Write("more", "tax runs runs\ntax cats\ncat\n");
  const std::string words = " --update m -o n && lda-topics n | cut -f 3";
  EXPECT_EQ(Output("lda-train more" + words), "taxes running cat doe\n");
  EXPECT_EQ(Output("lda-corpus more --language en --stem -o d && lda-train d.mm" + words),
            "taxes running cat doe\n");
  EXPECT_EQ(Output("lda-infer m d.mm --vocab d_wordids.txt | cut -f 2"), "1\n1\n0\n");
}

TEST_F(LdaLanguagesTest, AnAddedStopWordTakesItsWholeStem) {
  Output("{ lda-corpus --print-stop-words; echo Year; } >own");
  EXPECT_EQ(Words("year years does doe", "--language en --stem --stop-words own"), "doe:1 ");
}

TEST_F(LdaLanguagesTest, NoFormOfACommonStemComesBackInAnUpdate) {
  EXPECT_EQ(Words("taxes oak\ntaxes elm\ntaxed", "--language en --stem --max-df 2"),
            "elm:1 oak:1 ");
  EXPECT_EQ(Known("taxed oak"), 1);
  EXPECT_EQ(
      Output(
          "printf 'taxed oak\\ntaxed\\n' | lda-train - --update m -o n && lda-topics n | cut -f 3"),
      "oak elm\n");
}

TEST_F(LdaLanguagesTest, PhrasesAreJoinedAlikeInTrainingAndInference) {
  std::string text;
  for (int i = 0; i < 5; ++i) text += "In New York, budget. York of the cuts\n";
  EXPECT_EQ(Words(text, "--phrases"), "budget:5 cuts:5 new_york:5 york:5 ");
  EXPECT_EQ(Known("NEW  york"), 1);
  EXPECT_EQ(Known("new-york budget new. york"), 3);
  EXPECT_EQ(Words(text, "--phrases --min-npmi 0.99"), "budget:5 cuts:5 new:5 york:5 ");
  EXPECT_TRUE(Fails("lda-train c.mm --update m -o n", "phrases are not the model's"));
}

TEST_F(LdaLanguagesTest, RefusesRulesThatCannotWork) {
  Write("text", "oak elm\noak elm ash\nash\n");
  EXPECT_TRUE(Fails("lda-corpus text --language german -o c", "not one of the languages", 2));
  EXPECT_TRUE(Fails("lda-corpus text --language zh --stem -o c", "no stemmer", 2));
  EXPECT_TRUE(Fails("lda-corpus text --language en --stem --keep-case -o c", "lower case", 2));
  Output("lda-corpus text --tfidf -o c && lda-train c.mm --topics 1 -o m");
  EXPECT_TRUE(Fails("lda-train text --update m -o n", "tf-idf", 2));
}

}  // namespace
}  // namespace latent
