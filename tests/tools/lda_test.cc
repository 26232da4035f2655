// lda-train and lda-topics as a user runs them.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class LdaToolsTest : public test::TopicsSandbox {
 protected:
  LdaToolsTest() {
    std::filesystem::copy(test::SourcePath("tests/formats/lda/version1.lda"), Path("tiny.lda"));
  }
};

TEST_F(LdaToolsTest, FindsTheExamplesTopicsThroughPipes) {
  EXPECT_EQ(Output("bzip2 <in.mm | lda-train - --vocab <(gzip <ids) --topics 5 -o - |"
                   "lda-topics - --top 3 | cut -f3 | sort"),
            "butter flour oven\ngoal match striker\nmelody guitar chord\n"
            "orbit planet telescope\nsoil seeds compost\n");
}

TEST_F(LdaToolsTest, EveryControlChangesTheTopics) {
  std::set<std::string> seen;
  for (const char* flag :
       {"", "--passes 9", "--chunksize 7", "--iterations 2", "--decay 0.9", "--gamma-threshold 100",
        "--offset 8000", "--alpha 1", "--eta 1", "--seed 1", "--alpha symmetric",
        "--alpha asymmetric", "--alpha auto", "--alpha 1,2,3", "--eta auto", "--batch",
        "--async -j 2", "--start random"}) {
    const std::string script = "lda-train in.mm -q --topics 3 -o - " + std::string(flag);
    EXPECT_TRUE(seen.insert(Output(script + " | lda-topics - --matrix")).second) << flag;
  }
}

TEST_F(LdaToolsTest, ReportsPerplexityOnRequest) {
  const std::string train = "lda-train in.mm --topics 5 ";
  EXPECT_THAT(Shell(train + "--eval-every 160 -o watched").err,
              testing::ContainsRegex("update 160 of 320: perplexity [0-9.]+ .*update 320 of 320"));
  Output(train + "-o plain && cmp plain watched");
}

TEST_F(LdaToolsTest, AKilledRunResumesToTheSameBytes) {
  for (const std::string schedule : {"--passes 1000 --chunksize 7", "--passes 4000 --batch"}) {
    SCOPED_TRACE(schedule);
    Write("train",
          "exec lda-train in.mm --topics 5 --alpha auto --eta auto " + schedule + R"( "$@")");
    Shell(R"(bash train --checkpoint state --checkpoint-every 0 --eval-every 1 -o resumed 2>log &
             until grep -qs 'update 20 ' log || ! kill -0 $!; do sleep 0.01; done; kill -KILL $!; wait)");
    EXPECT_TRUE(Fails("bash train --checkpoint state --seed 1 -o out", "other options"));
    EXPECT_THAT(Shell("bash train --checkpoint state -v -j 3 -o resumed").err,
                HasSubstr("resuming"));
    Output("bash train -j 1 -o whole && cmp whole resumed && test ! -e state && rm log resumed");
  }
}

TEST_F(LdaToolsTest, ResumesFromACheckpointOfVersion1) {
  Output("cp " + test::SourcePath("tests/formats/lda/version1.vb-checkpoint") + " state");
  EXPECT_THAT(Shell("lda-train in.mm --vocab ids --topics 5 --checkpoint state -v -o m").err,
              HasSubstr("resuming from state after update 320"));
  EXPECT_EQ(Output(SubjectsOf("m")), kSubjects);
}

TEST_F(LdaToolsTest, AnUpdateAddsDocumentsAndWordsAndForgetsNothing) {
  Output(R"(lda-train in.mm --vocab ids --topics 5 -o old.lda
            for i in {1..50}; do echo quasar quasar orbit planet; done |
              lda-corpus --max-df 1 -o new
            lda-train new.mm --vocab new_wordids.txt --update old.lda -o new.lda)");
  const auto topics = [&](const std::string& model) {
    return "lda-topics --top 3 " + model + " | cut -f1,3";
  };
  EXPECT_EQ(Output(topics("new.lda") + " | grep -v orbit"),
            Output(topics("old.lda") + " | grep -v orbit"));
  EXPECT_THAT(Output(topics("new.lda") + " | grep orbit"), HasSubstr("quasar"));
  EXPECT_EQ(TokensOf("new.lda"), TokensOf("old.lda") + 200);
  Output("lda-train new.mm --update old.lda -o beside && cmp new.lda beside");
  EXPECT_TRUE(
      Fails("lda-train - <new.mm --update old.lda -o out", "give its dictionary with --vocab"));
}

TEST_F(LdaToolsTest, PrintsTopWordsAndProbabilities) {
  EXPECT_EQ(Output("lda-topics tiny.lda"), "0\t75.0%\tcafé #2\n1\t25.0%\t'new york' #2\n");
  EXPECT_EQ(Output("lda-topics tiny.lda --top 1"), "0\t75.0%\tcafé\n1\t25.0%\t'new york'\n");
  EXPECT_EQ(Output("lda-topics tiny.lda --matrix -o out.mtx.gz && gzip -dc out.mtx.gz"),
            "%%MatrixMarket matrix array real general\n2 3\n"
            "7.2222222e-01\n1.2500000e-01\n"
            "2.2222222e-01\n2.5000000e-01\n"
            "5.5555556e-02\n6.2500000e-01\n");
}

TEST_F(LdaToolsTest, TakesTheDictionaryBesideTheMatrixIfItsChecksumMatches) {
  const std::string topics = "; lda-train c.mm.gz --topics 1 -o - | lda-topics - | cut -f3";
  EXPECT_EQ(Output("echo fig | lda-corpus --min-df 1 -o c; gzip c.mm" + topics), "fig\n");
  EXPECT_EQ(Output("sed -i s/fig/pear/ c_wordids.txt" + topics), "#1\n");
}

TEST_F(LdaToolsTest, OneTopicIsTheSmoothedWordCounts) {
  Write("two.mm", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1 4\n3 2 1\n");
  EXPECT_THAT(Output("lda-train two.mm --topics 1 --eta 1 -o - | lda-topics - --matrix"),
              testing::EndsWith("\n1 3\n6.2500000e-01\n2.5000000e-01\n1.2500000e-01\n"));
}

TEST_F(LdaToolsTest, ABatchThatLacksTheLastWordsNeedsTheDictionary) {
  Write("batch.mm", "%%MatrixMarket matrix coordinate real general\n1 7 1\n1 7 3\n");
  Output(R"(cut -sf 2 ids >list; lda-train in.mm --topics 2 -o bare
            lda-train in.mm batch.mm --vocab ids --topics 2 -o m)");
  for (const std::string flags : {"m --vocab ids", "m --vocab list", "bare --vocab ids"}) {
    EXPECT_EQ(Output("lda-infer " + flags + " <batch.mm | cut -f 2"), "3\n");
  }
  for (const std::string command : {"lda-infer m batch.mm", "lda-train batch.mm --update m",
                                    "lda-train in.mm batch.mm --topics 2"}) {
    EXPECT_TRUE(Fails(command + " -o out", "with --vocab")) << command;
  }
}

TEST_F(LdaToolsTest, AccidentsGiveOneLineAndNoOutput) {
  Output(R"(
    mkdir folder
    head -n 100 in.mm >short.mm
    bzip2 <in.mm | head -c 500 >short.bz2 || true
    head -c 300 tiny.lda >short.lda
    head -n 20 ids >few
    printf '\x80\x04pickled' >pickle
    banner='%%MatrixMarket matrix coordinate real general'
    printf '%s\n' "$banner" '2 1000000 1' '1 1 1' >wide.mm
    printf '%s\n' "$banner" '2 4000000000 1' '1 1 1' >wider.mm)");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"lda-train --topics 5 absent.mm", "absent.mm"},
      {"lda-train --topics 5 folder", "the folder has no files"},
      {"lda-train --topics 5 short.mm", "short.mm: truncated"},
      {"lda-train --topics 5 short.bz2", "short.bz2"},
      {"lda-train --topics 5 tiny.lda", "this is a topic model"},
      {"lda-train --topics 5 ids --vocab ids", "not a Matrix Market file"},
      {"lda-train --topics 5 in.mm --vocab pickle", "this is a Python pickle"},
      {"lda-train --topics 5 in.mm --vocab short.mm", "not a dictionary"},
      {"lda-train --topics 5 in.mm --vocab few", "dictionary of another corpus"},
      {"lda-train --topics 5 in.mm --vocab <(grep -v goal ids)", "has no word for id"},
      {"lda-train --topics 5 in.mm --vocab <(echo Title; cut -sf 2 ids)", "if 'Title' is a header"},
      {"lda-train --topics 5 <(echo 2 0:3 7:1)", "this is LDA-C or SVMlight"},
      {"lda-train --topics 60000 wide.mm", "60000 topics by 1000000 terms"},
      {"lda-train --topics 5 wider.mm", "more than the limit"},
      {"lda-train --update tiny.lda in.mm", "give its dictionary with --vocab"},
      {"lda-train --topics 5 in.mm --checkpoint tiny.lda", "not a training checkpoint"},
      {"lda-train --topics 5 in.mm --checkpoint absent/state", "absent/state"},
      {"lda-topics absent.lda", "absent.lda"},
      {"lda-topics short.lda", "short.lda: truncated"},
      {"lda-topics in.mm", "this is a Matrix Market file, not a topic model"}};
  for (const auto& [command, cause] : cases) EXPECT_TRUE(Fails(command + " -o out", cause));
  Write("zeros.mm", "%%MatrixMarket matrix coordinate real general\n2 2 0\n");
  EXPECT_TRUE(Fails("lda-train zeros.mm --topics 2 -o out", "zeros.mm: no document has any words"));
  EXPECT_TRUE(Fails("lda-train in.mm --topics 5 -o /dev/full", "/dev/full"));
  for (const char* flags :
       {"--alpha 1,2", "--alpha often", "--eta 0", "--batch --async", "--async --checkpoint state",
        "--checkpoint -", "--update tiny.lda --topics 1"}) {
    EXPECT_TRUE(Fails("lda-train in.mm --topics 5 -o out " + std::string(flags), "--", 2));
  }
  EXPECT_TRUE(Fails("lda-train in.mm --topics 5 --checkpoint ./out -o out", "two outputs", 2));
  EXPECT_TRUE(Fails("lda-train in.mm -o out", "--topics is required", 2));
  EXPECT_TRUE(Fails("lda-train in.mm --topics 0 -o out", "--topics", 2));
  EXPECT_TRUE(
      Fails("lda-train in.mm --vocab ids --topics 5 -o ids", "both an input and the output", 2));
}

}  // namespace
}  // namespace latent
