// lda-corpus, lda-infer, lda-eval and the reports of lda-topics, as a user runs them.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

using LdaCorpusTest = test::Sandbox;

TEST_F(LdaCorpusTest, WritesAMatrixADictionaryAndIds) {
  Output(
      "printf 'The pear, the APPLE; a pear.\\n\\nfig pear' | gzip | lda-corpus --min-df 1 --max-df "
      "1 -o c");
  EXPECT_EQ(Output("grep -v % c.mm"), "3 3 4\n1 1 1\n1 3 2\n3 2 1\n3 3 1\n");
  EXPECT_EQ(Read("c_wordids.txt"), "3\n0\tapple\t1\n1\tfig\t1\n2\tpear\t2\n");
  EXPECT_EQ(Read("c_docids.txt"), "1\n2\n3\n");
}

TEST_F(LdaCorpusTest, ReadsATableOnlyByItsColumn) {
  Write("t.csv", "id,party,text\n7,Democratic,\"jobs and\nwages\"\n9,Republican,jobs\n");
  Output("lda-corpus t.csv --field text --id-field id --min-df 1 -o c");
  EXPECT_EQ(Output("cat c_wordids.txt c_docids.txt"), "2\n0\tjobs\t2\n1\twages\t1\n7\n9\n");
  EXPECT_TRUE(Fails("lda-corpus t.csv -o d", "--field"));
  EXPECT_TRUE(Fails("echo '<?xml version=\"1.0\"?><a/>' | lda-corpus -o d", "this is XML"));
}

TEST_F(LdaCorpusTest, DoesNotReadItsOwnEarlierOutput) {
  Write("folder/deep/c.mm", "words");
  EXPECT_TRUE(Fails("lda-corpus folder -o folder/deep/c", "holds the output", 2));
}

TEST_F(LdaCorpusTest, LinesFoldersAndJsonGiveOneCorpusAtAnyThreadCount) {
  Output(R"(
    for i in {1..70}; do seq $i 7 20000 | tr '0-9\n' 'a-j '; echo; done >lines
    mkdir -p folder/deep folder/.git && echo hidden >folder/.git/HEAD
    split -l 1 lines folder/deep/ && gzip folder/deep/ab
    sed 's/.*/{"id": "a\\tb", "doc": {"text": "&"}}\n/' lines >records
    lda-corpus lines -j 1 -o l; lda-corpus lines -j 5 -o threads; lda-corpus folder -j 3 -o f
    lda-corpus records --field doc.text --id-field id -o j
    for other in threads f j; do cmp l.mm $other.mm; cmp l_wordids.txt ${other}_wordids.txt; done)");
  EXPECT_EQ(Output("head -qn 2 f_docids.txt j_docids.txt"), "deep/aa\ndeep/ab.gz\na\\tb\na\\tb\n");
}

TEST_F(LdaCorpusTest, AccidentsGiveOneLineAndNoOutput) {
  Write("latin", "fine\ncaf\xE9\n");
  Write("json", "{\"text\": \"red fig\"}\n{\"text\": \n{\"text\": \"red pear\"}\n");
  Write("few", "red fig\npear\n");
  Write("empty", "");
  Output("mkdir hollow; iconv -t utf-16le few >wide");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"latin", "latin:2: not valid UTF-8; name its encoding"},
           {"wide", "utf-16le"},
           {"json", "--field"},
           {"json --field text", "json:2:"},
           {"json --field body", "body"},
           {"few", "3 are below --min-df 2"},
           {"empty", "no document has any words"},
           {"hollow", "has no files"},
           {"few absent", "absent"},
           {"few --stop-words latin", "latin:2:"},
           {test::SourcePath("docs/examples/hobbies.mm"), "a matrix of counts"}}) {
    EXPECT_TRUE(Fails("lda-corpus -o c " + arguments, cause));
  }
  EXPECT_TRUE(Fails("lda-corpus few -o c --encoding klingon", "iconv -l", 2));
  EXPECT_TRUE(Fails("lda-corpus few -o c --id-field id", "needs --field", 2));
  EXPECT_THAT(Shell("lda-corpus json --field text --on-error skip --max-skipped 50% -o c").err,
              HasSubstr("records skipped: 1"));
  EXPECT_EQ(Read("c_docids.txt"), "1\n3\n");
}

class LdaModelTest : public test::Sandbox {
 protected:
  LdaModelTest() {
    std::filesystem::copy(test::SourcePath("docs/examples/hobbies.txt"), Path("text"));
    Output("lda-corpus text -o c && lda-train c.mm --vocab c_wordids.txt --topics 5 -o m");
  }
};

TEST_F(LdaModelTest, AnotherCorpusOfAsManyTermsIsRefusedEvenWithoutWords) {
  Output(
      "lda-train - <c.mm --topics 5 -o bare; sed 's/butter/aardvark/g' text | lda-corpus -o other\n"
      "lda-train other.mm --topics 5 -o o; lda-topics o --matrix -o o.mtx; lda-infer bare c.mm");
  EXPECT_TRUE(Fails("lda-infer bare other.mm -o out", "its columns are not the model's terms"));
  EXPECT_TRUE(Fails("lda-train other.mm --update bare -o out", "its columns are not the model's"));
  EXPECT_TRUE(Fails("lda-eval m o.mtx --test text", "cannot be compared"));
}

TEST_F(LdaModelTest, SkippingEveryRecordIsAnError) {
  EXPECT_TRUE(Fails(R"(sed 's/.*/{"t":"&"}/' text | lda-infer m --field u --on-error skip -o out)",
                    "--max-skipped"));
}

TEST_F(LdaModelTest, LinkedFoldersAreReadAndSeveralFoldersKeepTheirNames) {
  Output(
      "mkdir p q real; echo oven > p/a; echo moon > q/a; echo goal > real/b; ln -s ../real q/link");
  EXPECT_THAT(Output("lda-infer m p q | cut -f 1"), testing::EndsWith("p/a\nq/a\nq/link/b\n"));
}

TEST_F(LdaModelTest, EveryFormOfTheDocumentsGivesTheSameRows) {
  const std::string rows = Output("lda-infer m text -j 1");
  EXPECT_EQ(Output("lda-infer m c.mm -j 3"), rows);
  EXPECT_EQ(Output("bzip2 <c.mm | lda-infer m"), rows);
  EXPECT_EQ(Output(R"(sed 's/.*/{"t":"&"}/' text | lda-infer m --field t)"), rows);
  Output("sed 's/^/aardvark /' text | lda-corpus --max-df 1 -o own");
  EXPECT_EQ(Output("lda-infer m own.mm --vocab own_wordids.txt --ids own_docids.txt"), rows);
  EXPECT_TRUE(Fails("lda-infer m own.mm", "give its dictionary with --vocab"));
  EXPECT_TRUE(Fails("lda-infer m c.mm --ids <(seq 3)", "3 ids, but"));
  EXPECT_TRUE(Fails("echo Title | cat - c.mm | lda-infer m", "not a Matrix Market file"));
  EXPECT_TRUE(Fails("lda-infer m c.mm text", "a matrix of counts"));
  EXPECT_TRUE(
      Fails("lda-train c.mm --vocab own_wordids.txt --topics 2 -o out", "not the dictionary"));
}

TEST_F(LdaModelTest, ADocumentGoesToTheTopicOfItsWords) {
  const std::string topic = Output("lda-topics m | grep -w flour | cut -f1");
  EXPECT_EQ(Output("echo Flour, butter and an oven | lda-infer m | cut -f3- | tr '\\t' '\\n' | awk "
                   "'$1 > 0.8 { print NR - 1 }'"),
            topic);
}

TEST_F(LdaModelTest, TheModelKeepsTheTokeniserSettings) {
  Output(R"(printf 'B2B\nb2b sale\n' | lda-corpus --keep-case --keep-digits --min-df 1 -o k
            lda-train k.mm --vocab k_wordids.txt --topics 1 -o k.lda)");
  EXPECT_EQ(Output("echo B2B b2b Sale | lda-infer k.lda"), "1\t2\t1\n");
  EXPECT_TRUE(Fails("lda-train k.mm --vocab k_wordids.txt --update m -o out", "keep-case=1"));
}

TEST_F(LdaModelTest, KeepsIdsAndMarksDocumentsWithoutAKnownWord) {
  Write("records",
        "{\"id\":624430012345678901,\"t\":null}\n{\"id\":\"a\\tb\",\"t\":\"goal\\nzzz\"}\n");
  const std::string infer = "lda-infer m records --field t --id-field id --format ";
  EXPECT_EQ(Output(infer + "tsv | cut -f1,2"), "624430012345678901\t0\na\\tb\t1\n");
  EXPECT_THAT(Output(infer + "jsonl"),
              testing::StartsWith(
                  R"({"id":624430012345678901,"known_words":0,"topics":[0.2,0.2,0.2,0.2,0.2]})"
                  "\n"
                  R"({"id":"a\u0009b","known_words":1,)"));
  EXPECT_THAT(
      Output(infer + "mm"),
      MatchesRegex("%%Matrix.*\n%id 624430012345678901\n%id a.tb\n2 5 5\n(2 [1-5] 0[.0-9]+\n){5}"));
  EXPECT_EQ(Output("seq 20 | lda-infer -q m | cut -f 2- | uniq"), "0\t0.2\t0.2\t0.2\t0.2\t0.2\n");
}

TEST_F(LdaModelTest, AMatrixIsKnownAtAnyPaceAndProseIsNone) {
  Write("uci", "2\n43\n3\n1 1 2\n1 5 1\n2 7 1\n");
  EXPECT_EQ(Output("while read l; do echo $l; sleep 0.05; done <uci | lda-infer m | cut -f 2"),
            "3\n1\n");
  EXPECT_TRUE(Fails("lda-infer m text uci -o out", "add --plain"));
  EXPECT_TRUE(Fails(R"(printf '1\n2\n3\n4 5 flour' | lda-infer m)", "add --plain"));
  EXPECT_EQ(Output("echo 'flour in %%MatrixMarket files' | lda-infer m | cut -f 2"), "1\n");
}

TEST_F(LdaModelTest, IdsMayComeInATable) {
  for (const std::string table :
       {"seq 101 135 | sed '1i ID'", "seq -f 'x;%g' 101 135 | sed '1i Note;id'"}) {
    EXPECT_EQ(Output("lda-infer m c.mm --ids <(" + table + ") | cut -f 1"), Output("seq 101 135"));
  }
}

TEST_F(LdaModelTest, TheNameOfTheOutputChoosesItsFormat) {
  Write("records", "{\"id\":\"=1+1\",\"t\":\"\"}\n{\"id\":\"a,b\",\"t\":\"\"}\n");
  const std::string infer = "lda-infer m records --field t --id-field id ";
  EXPECT_EQ(Output(infer + "-o out.csv; cut -d, -f 1-3 out.csv"),
            "id,known_words,topic_0\n'=1+1,0,0.2\n\"a,b\",0\n");
  EXPECT_EQ(Output("for i in 0 1; do " + infer + "--format csv --shard $i/2; done"),
            Read("out.csv"));
  EXPECT_EQ(Output(infer + "-o out.jsonl; cat out.jsonl"), Output(infer + "--format jsonl"));
  for (const std::string format : {"json", "html", "mm"}) {
    EXPECT_EQ(Output("f=r." + format + "; lda-topics m -o $f; cat $f"),
              Output("lda-topics m --format " + format));
  }
  EXPECT_EQ(Output("lda-eval m --test text -o e.csv; tr , '\\t' <e.csv"),
            Output("lda-eval m --test text"));
  for (const std::string command :
       {"lda-infer m text --format tsv -o x.csv", "lda-topics m --json -o x.csv",
        "lda-topics m --html -o x.json", "lda-eval m --test text --json -o x.csv",
        "lda-train c.mm --topics 2 -o x.json"}) {
    EXPECT_TRUE(Fails(command, "cannot write", 2)) << command;
  }
}

TEST_F(LdaModelTest, SeveralModelsMakeOneTable) {
  Output("lda-train - <c.mm --topics 2 -o two; lda-topics m --matrix -o m.mtx");
  const std::string table = "lda-eval two m m.mtx --test text";
  EXPECT_EQ(Output(table + " | cut -f1,2"), "model\ttopics\ntwo\t2\nm\t5\nm.mtx\t5\n");
  EXPECT_EQ(Output(table + " -j 1 | cut -f 1-10"),
            Output("lda-eval two m m.mtx --test - -j 3 <c.mm | cut -f 1-10"));
  EXPECT_EQ(Output(table + " --top 5 | tail -n 2 | cut -f2-6 | uniq | wc -l"), "1\n");
  EXPECT_TRUE(
      Fails("lda-eval two " + test::SourcePath("tests/formats/lda/version1.lda") + " --test text",
            "cannot be compared"));
  EXPECT_TRUE(Fails("sed '$s/$/.5/' c.mm | lda-eval m --test -", "needs whole counts"));
  EXPECT_TRUE(Fails("echo zzz | lda-eval m --test -", "too few of the model's words"));
  EXPECT_TRUE(Fails("lda-eval two --test text", "the model has no words"));
}

TEST_F(LdaModelTest, AModelIsComparedWithItsUpdateOnTheWordsThatBothHave) {
  Output("sed 's/butter/aardvark/g' text | lda-train - --update m --min-df 3 -o grown");
  EXPECT_EQ(Output("lda-eval grown m --test text | tee table | cut -f 9"),
            "unscored_terms\n1\n0\n");
  EXPECT_EQ(Output("tail -n 1 table"), Output("lda-eval m --test text | tail -n 1"));
  EXPECT_EQ(
      Output("cut -f3 table | awk 'NR == 2 { a = $1 } END { print (a / $1 - 1) ^ 2 < 0.01 }'"),
      "1\n");
}

TEST_F(LdaModelTest, ReportsShowTheBestDocumentsAndKeepMarkupAsText) {
  Output(
      "{ cat text; echo '</script> flour flour flour flour flour flour oven oven oven oven butter "
      "butter butter sugar dough dough'; } >more");
  EXPECT_THAT(Output("lda-topics m --json --corpus more --top-documents 1 | grep '\"flour\"'"),
              HasSubstr(R"("text":"</script> flour)"));
  EXPECT_THAT(Output("lda-topics m --html --corpus more"),
              HasSubstr(R"("text":"\u003c/script> flour)"));
  EXPECT_TRUE(Fails("lda-topics m --pyldavis", "needs --corpus", 2));
  EXPECT_TRUE(Fails("lda-topics m --json --html", "--json excludes --html", 2));
}

}  // namespace
}  // namespace latent
