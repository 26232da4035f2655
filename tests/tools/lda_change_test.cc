// Topics that change from night to night: forgetting, added topics, retraining, drift and lda-diff.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "lib/simd/random.h"
#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

class LdaChangeTest : public test::TopicsSandbox {
 protected:
  LdaChangeTest() {
    WriteNight("past", "abcd", 400);
    WriteNight("quiet", "abcd", 200);
    WriteNight("news", "abcdabcdz", 270);
    Output("lda-train past --topics 4 -o old");
  }

  // Each document has words of one subject, such as "ab" and "af" for a, and some that all share.
  void WriteNight(std::string_view name, std::string_view subjects, int documents) const {
    simd::Random random(documents);
    std::string text;
    for (int i = 0; i < documents; ++i) {
      for (int token = 0; token < 30; ++token) {
        text += fmt::format("{}x{} ", token % 5 == 0 ? 'q' : subjects[i % subjects.size()],
                            static_cast<char>('a' + random.Below(1 + random.Below(20))));
      }
      text += '\n';
    }
    Write(name, text);
  }

  // The subject of each topic's top word.
  std::string Subjects(const std::string& model) const {
    return Output("lda-topics --top 1 " + model + " | cut -f 3 | cut -c 1 | tr -d '\\n'");
  }

  // Each change, with the subject of its top word.
  std::string Changes(const std::string& models) const {
    return Output(
        "lda-diff --top 1 " + models +
        R"( | awk -F '\t' 'NR > 1 && $1 !~ /same|renumbered/ { printf "%s:%.1s ", $1, $8 }')");
  }
};

TEST_F(LdaChangeTest, ForgettingAgesTheOldCountsAlone) {
  for (const std::string algorithm : {"vb", "gibbs"}) {
    Output("lda-train quiet --update old --forget 0.25 -o new --algorithm " + algorithm);
    EXPECT_NEAR(TokensOf("new"), 0.25 * 400 * 30 + 200 * 30, 1);
    EXPECT_EQ(Subjects("new"), Subjects("old"));
  }
  EXPECT_TRUE(Fails("lda-train quiet --topics 4 --forget 0.5 -o out", "needs --update", 2));
}

TEST_F(LdaChangeTest, AnAddedTopicTakesTheNewSubject) {
  Output("lda-name old 0=First -o named");
  for (const std::string flags :
       {"news --update named", "news --update named --algorithm gibbs", "past news --init named"}) {
    Output("lda-train --topics 5 -o new " + flags);
    EXPECT_EQ(Subjects("new"), Subjects("old") + "z") << flags;
    EXPECT_THAT(Output("lda-topics new | head -1"), HasSubstr("First"));
    EXPECT_EQ(Changes("old new"), "new:z ");
    EXPECT_EQ(Changes("new old"), "gone:z ");
  }
  EXPECT_TRUE(Fails("lda-train news --update old --topics 3 -o out", "can only gain more", 2));
  Output("lda-train news --update old --min-df 1 --topics 150 --passes 1 -o many");
  EXPECT_EQ(TokensOf("many"), 670 * 30);
}

TEST_F(LdaChangeTest, RetrainingKeepsTheNumbersWhateverTheSizes) {
  const std::string order = Subjects("old");
  WriteNight("uneven", order + std::string(5, order[3]) + std::string(2, order[2]), 330);
  Output("lda-train uneven --topics 4 -o afresh");
  EXPECT_NE(Subjects("afresh"), order);
  EXPECT_THAT(Output("lda-diff old afresh"), HasSubstr("renumbered\t3\t0\t"));
  for (const std::string algorithm : {"vb", "gibbs"}) {
    Output("cp old new; lda-train uneven --init new --min-df 1 -o new --algorithm " + algorithm);
    EXPECT_EQ(Subjects("new"), order);
    EXPECT_EQ(TokensOf("new"), 330 * 30);
  }
}

TEST_F(LdaChangeTest, RetrainingReadsTextAsTheModelDid) {
  Output(R"(lda-train past --topics 4 --keep-case --stop-words <(echo qxa) -o first
            sed s/axa/Axa/g quiet | lda-train - --init first -o new)");
  EXPECT_EQ(Output("lda-topics new --top 99 | grep -owE 'Axa|qxa' | sort -u"), "Axa\n");
}

TEST_F(LdaChangeTest, TheDiffFindsMergedSplitAndMovedTopics) {
  Output(
      R"(set -e; paste -d ' ' <(grep axa past) <(grep bxa past) | cat - <(grep '[cd]x' past) >joined
            lda-train joined --topics 3 -o fewer
            sed 's/cx\([b-d]\)/cy\1/g' past | lda-train - --topics 4 -o shifted)");
  EXPECT_THAT(Changes("old fewer"), MatchesRegex("merged:[ab] moved:[ab] "));
  EXPECT_THAT(Changes("fewer old"), MatchesRegex("split:[ab] moved:[ab] "));
  EXPECT_EQ(Changes("old shifted"), "moved:c ");
  EXPECT_THAT(Output("lda-diff old shifted --json"),
              HasSubstr(R"("gained": ["cyb", "cyc", "cyd"])"));
  EXPECT_EQ(Output("lda-diff old old | tail -n +2 | cut -f 1,5 | uniq"), "same\t0.0000\n");
}

TEST_F(LdaChangeTest, DriftIsTheShareOfTheWordsThatSurge) {
  const auto scores = [&](const std::string& test) {
    return Output("lda-eval old --test " + test + " | tail -1 | cut -f 11-");
  };
  EXPECT_EQ(scores("quiet"), "0.0000\t0.0000\t\n");
  // A ninth of the documents have four new words in five.
  EXPECT_THAT(scores("news"), MatchesRegex("0.0889\t0.0[3-8][0-9]+\tzx.( zx.)+\n"));
  Output("lda-corpus news --min-df 1 -o c");
  EXPECT_EQ(scores("c.mm --vocab c_wordids.txt"), scores("news"));
}

TEST_F(LdaChangeTest, JunkIsDriftAlthoughNoWordOfItRecurs) {
  Output(R"(seq -f 'once%g' 300 | cat past - | lda-train - --topics 4 -o m
            seq -f 'other%g' 100 | cat quiet - >usual; seq -f 'junk%g' 6000 | cat quiet - >junk)");
  EXPECT_EQ(Output("lda-eval m --test usual | tail -1 | cut -f 12"), "0.0000\n");
  EXPECT_NEAR(std::stod(Output("lda-eval -q m --test junk | tail -1 | cut -f 12")),
              0.5 - 2 * 300.0 / 12300, 1e-4);
}

TEST_F(LdaChangeTest, AFailedGatePrintsItsReportAndWritesNoFile) {
  const std::string gate = "lda-eval old --metric drift --fail-over 0.01 -o gate.json --test ";
  const test::Outcome failed = Shell(gate + "news");
  EXPECT_EQ(failed.status, 3);
  EXPECT_THAT(failed.out, HasSubstr(R"("passed": false)"));
  EXPECT_THAT(Files(), testing::Not(testing::Contains("gate.json")));
  Output(gate + "quiet");
  EXPECT_THAT(Read("gate.json"), HasSubstr(R"("passed": true)"));
  EXPECT_EQ(Shell("lda-eval old --corpus past --fail-under 0.99").status, 3);
  EXPECT_TRUE(Fails("lda-eval old --corpus past --fail-over 9", "needs --test", 2));
  EXPECT_TRUE(Fails("lda-eval old --test past --metric drift --fail-under 9", "--fail-over", 2));
}

TEST_F(LdaChangeTest, ModelsWithOtherWordsAreScoredOnThoseThatTheyShare) {
  Output(
      R"(sed 's/ax/yx/g' past | lda-train - --topics 4 -o renamed; sed 's/ax. //g' quiet >without)");
  EXPECT_EQ(Output("lda-eval old renamed --test quiet | cut -f 9,11"),
            "unscored_terms\tunknown\n20\t0.0000\n20\t0.2000\n");
  EXPECT_EQ(Output("lda-eval old renamed --test quiet | cut -f 3"),
            Output("lda-eval old renamed --test without | cut -f 3"));
}

}  // namespace
}  // namespace latent
