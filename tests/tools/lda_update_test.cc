// lda-train --update, as a nightly job runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

class LdaUpdateTest : public test::TopicsSandbox {
 protected:
  LdaUpdateTest() {
    std::filesystem::copy(test::SourcePath("docs/examples/hobbies.txt"), Path("text"));
    Write("today", "piano chord quasar\nthe flour quasar\nthe telescope star nebula\n");
    Output("lda-corpus text -o c; lda-train c.mm --topics 5 -o old");
  }

  std::string WordsOf(const std::string& model, const std::string& pattern) const {
    return Output("lda-topics --top 99 " + model + " | grep -owE '" + pattern + "' | sort -u");
  }
};

TEST_F(LdaUpdateTest, CountsEveryKnownWordAndAdmitsThoseThatRecur) {
  Output("lda-train today --update old -o new");
  EXPECT_EQ(TokensOf("new"), TokensOf("old") + 7);
  EXPECT_EQ(WordsOf("new", "quasar|nebula|the"), "quasar\n");
  Output("lda-train today --update old --min-df 1 --stop-words <(echo quasar) -o new");
  EXPECT_EQ(WordsOf("new", "quasar|nebula|the"), "nebula\n");
}

TEST_F(LdaUpdateTest, TopicsThatWereLeftEmptyComeToDiffer) {
  Output(
      R"(head -2 text | lda-corpus --min-df 1 --max-df 1 -o two; lda-train two.mm --topics 30 -o few
            tail -n +3 text | lda-train - --update few --passes 1 -o new)");
  // Of so many topics for 35 documents, a few end up empty again.
  EXPECT_GE(std::stoi(Output("lda-topics new | cut -f3 | sort -u | wc -l")), 22);
}

// Never regenerate these files: they stand for runs that users have under way.
TEST_F(LdaUpdateTest, ResumesFromACheckpointOfEachVersion) {
  const std::string formats = test::SourcePath("tests/formats/");
  const std::string update = "lda-train " + test::SourcePath("docs/examples/hobbies.txt") +
                             " --passes 3 --update " + formats + "released/0.1.0/variational.lda ";
  const std::string topics = "-o - | lda-topics - --top 3";
  for (const std::string version : {"1", "2"}) {
    Output(fmt::format("cp {}lda/version{}-update.vb-checkpoint state", formats, version));
    const test::Outcome resumed = Shell(fmt::format("{}--checkpoint state -v {}", update, topics));
    EXPECT_THAT(resumed.err, testing::HasSubstr("resuming from state"));
    EXPECT_EQ(resumed.out, Output(update + topics)) << version;
  }
}

TEST_F(LdaUpdateTest, EveryFormOfTheNightGivesOneModel) {
  Output(R"(set -e; lda-train today --update old -o new
    same() { lda-train "$@" --update old -o other; cmp new other; }
    gzip <today | same - -j 3
    sed '1i Body' today >today.csv; same today.csv --field body
    mkdir night; split -l 1 today night/; same night; same night/*
    lda-corpus today --vocab old -o t; same t.mm --vocab t_wordids.txt
    lda-corpus today -o u; same u.mm --vocab u_wordids.txt; same u.mm)");
}

TEST_F(LdaUpdateTest, RefusesAMatrixThatMayHaveLostKnownWords) {
  const std::string update = "lda-train t.mm --vocab t_wordids.txt --update old -o new";
  for (const std::string filter :
       {"--min-df 2", "--min-df 1 --stop-words <(echo flour)", "--min-df 1 --max-terms 2"}) {
    Output("lda-corpus today -o t " + filter);
    EXPECT_TRUE(Fails(update, "lda-corpus --vocab MODEL")) << filter;
  }
  Output("lda-corpus today -o t; sed -i '$s/1$/2/' t.mm");
  EXPECT_TRUE(Fails(update, "lda-corpus --vocab MODEL"));
  Output("lda-corpus today -o t; sed -i 's/^%latent-rare 1 /&x /' t.mm");
  EXPECT_TRUE(Fails(update, "t.mm: damaged"));
  Output("lda-corpus today --min-df 1 -o t && " + update);
  EXPECT_EQ(TokensOf("new"), TokensOf("old") + 8);
}

TEST_F(LdaUpdateTest, AWordEntersOnceItsDocumentsOfAllNightsAreEnough) {
  Output(R"(set -e; echo 'A quokka and a star' | cat text - | lda-train - --topics 5 --min-df 3 -o m
            echo 'quokka flour' | lda-train - --update m -o m)");
  EXPECT_THAT(Read("m"), testing::Not(testing::HasSubstr("quokka")));
  const int tokens = TokensOf("m");
  Output("echo 'quokka chord' | lda-corpus --vocab m -o t; lda-train t.mm --update m -o m");
  EXPECT_EQ(WordsOf("m", "quokka"), "quokka\n");
  EXPECT_EQ(TokensOf("m"), tokens + 4);
}

TEST_F(LdaUpdateTest, TheFormsOfAStemWaitTogether) {
  Output(R"(set -e; lda-train text --topics 5 --language en --stem --min-df 3 -o m
            for night in 'flour juggled' 'oven juggles' 'chord juggling'; do
              echo $night | lda-train - --update m -o m
            done)");
  EXPECT_EQ(WordsOf("m", "juggl[a-z]*"), "juggling\n");
}

TEST_F(LdaUpdateTest, OneCommandDoesWhatTwoDo) {
  Output("lda-train text --topics 5 -o direct");
  EXPECT_EQ(Read("direct"), Read("old"));
  Output(R"(set -e; flags='--language en --stem --phrases --max-df 0.15 --min-length 4'
            lda-corpus text $flags -o s; lda-train s.mm --topics 5 -o two
            lda-train - $flags --topics 5 -o one <text; cmp one two)");
}

TEST_F(LdaUpdateTest, AnUpdateInPlaceLosesNoOtherRunsNight) {
  Output("mkfifo slow");
  EXPECT_TRUE(Fails(R"(lda-train slow --update old -o old & exec 3>slow
                       lda-train today --update old -o old; echo flour oven >&3; exec 3>&-; wait $!)",
                    "another run has replaced it"));
}

TEST_F(LdaUpdateTest, TheSameDocumentsChangeNothingAndSomeOfThemAreRefused) {
  Output("lda-train today --update old -o new; lda-corpus today --vocab old -o t");
  for (const std::string corpus :
       {"today --forget 0.5", "<(tac today) --min-df 1", "text", "t.mm"}) {
    Output("cp new again; lda-train --update again -o again " + corpus);
    EXPECT_EQ(Read("again"), Read("new")) << corpus;
  }
  Output("lda-train c.mm --update old -o again; cmp old again");
  EXPECT_TRUE(Fails("lda-train today --update new --topics 6 -o newer", "retrain with --init"));
  Write("foreign", "ganz neue worte\nganz neue worte\n");
  EXPECT_TRUE(Fails("lda-train today foreign --update new -o newer", "count them twice"));
  Write("more", "flour piano oven\n");
  for (const std::string corpora : {"more today", "today more", "more text today"}) {
    EXPECT_TRUE(Fails("lda-train --update new -o newer " + corpora, "count them twice")) << corpora;
  }
  Output("head -1 today | cat - more | lda-train - --update new -o newer");
  Output("sed 's/piano/flour/; 2s/flour/piano/' today | lda-train - --update new -o newer");
}

TEST_F(LdaUpdateTest, AStoredModelStillRecognisesItsDocuments) {
  Write("seen", "CO2 in New_York\nnew_york co2\n");
  Output("cp " + test::SourcePath("tests/formats/lda/version2.lda") + " stored");
  Output("lda-train seen --update stored -o out; cmp stored out");
}

TEST_F(LdaUpdateTest, WordsThatTrainingDroppedAsCommonAreNotNew) {
  Write("first", "und der hund\nund der hund\nund katze\nund katze\n");
  Write("second", "und der maus\nund der maus\n");
  Output(
      R"(lda-corpus first --stop-words <(echo der) --max-df 0.9 -o g; lda-train g.mm --topics 1 -o g
            lda-train second --update g -o new)");
  EXPECT_EQ(WordsOf("new", "[a-z]+"), "hund\nkatze\nmaus\n");
}

TEST_F(LdaUpdateTest, AddsNoSecondSpellingOfAWord) {
  Write("street", "Straße new_york\nstraße new_york\n");
  Write("words", "straße\nnew_york\n");
  Write("two.mm", "%%MatrixMarket matrix coordinate real general\n1 2 2\n1 1 1\n1 2 1\n");
  Output(R"(lda-train two.mm --vocab words --topics 1 -o foreign; lda-corpus street -o s
            lda-train street --update foreign -o new)");
  EXPECT_EQ(Output("lda-topics new | cut -f3"), "straße new_york\n");
  EXPECT_TRUE(Fails("lda-train s.mm --vocab s_wordids.txt --update foreign -o out", "'straße'"));
  EXPECT_TRUE(Fails("lda-train two.mm --vocab words --update old -o out", "'straße'"));
}

TEST_F(LdaUpdateTest, RefusesFlagsThatWouldDoNothing) {
  EXPECT_TRUE(
      Fails("lda-train today --update old --keep-case -o out", "cannot change the rules", 2));
  EXPECT_TRUE(Fails("lda-train in.mm --min-df 2 --update old -o out", "are for text", 2));
  EXPECT_TRUE(Fails("lda-train today --tokenized --update old -o out", "not cut at spaces", 2));
  EXPECT_TRUE(
      Fails("lda-corpus today --vocab old --keep-case -o out", "cannot change the rules", 2));
}

TEST_F(LdaUpdateTest, AnotherProgramsWeightsCannotJoinCounts) {
  Output("lda-corpus today --min-df 1 --tfidf -o t; grep -v '^%[^%]' t.mm >foreign.mm");
  EXPECT_TRUE(Fails("lda-train foreign.mm --vocab t_wordids.txt --update old -o out", "weights"));
}

TEST_F(LdaUpdateTest, AGateThatCannotFailIsRefusedAndForeignTextIsPointedOut) {
  EXPECT_TRUE(Fails("lda-eval old --test today --metric drift --fail-over 5", "is a share", 2));
  EXPECT_THAT(Shell("seq -f wort%g 12 | lda-infer old").err,
              testing::HasSubstr("12 of the 12 documents have none of the model's words"));
}

}  // namespace
}  // namespace latent
