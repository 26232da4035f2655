// Seeded topics, and the names of topics.
#include <gmock/gmock.h>

#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class LdaSeedsTest : public test::TopicsSandbox {
 protected:
  LdaSeedsTest() { Write("seeds", "# Two of five\nsky: Telescope orb*\n\nmusic: piano, chord\n"); }

  // The names of the topics that have these words among their top ones, each followed by a bar.
  std::string NamesOf(const std::string& model, const std::string& words) const {
    return Output("for word in " + words + "; do lda-topics " + model +
                  " --top 6 | grep -w $word | cut -f 1,4 | tr '\\t\\n' ':|'; done");
  }

  const std::string train_ = "lda-train in.mm --vocab ids --topics 5 --seed-words seeds ";
};

TEST_F(LdaSeedsTest, SeededTopicsComeFirstAndLeaveNoTokensBehind) {
  Output("lda-train in.mm --vocab ids --topics 5 -o plain");
  for (const char* flags : {"", "--start random", "--batch", "--async", "--algorithm gibbs",
                            "--algorithm gibbs --sweeps 300"}) {
    Output(train_ + flags + " -o m");
    EXPECT_EQ(NamesOf("m", "planet melody"), "0:sky|1:music|") << flags;
    EXPECT_NEAR(TokensOf("m"), TokensOf("plain"), 1) << flags;
  }
}

TEST_F(LdaSeedsTest, ThePriorHoldsWordsThatTheCorpusWouldPart) {
  Write("seeds", "odd: piano flour\n");
  for (const char* algorithm : {"vb", "gibbs"}) {
    const std::string flags = std::string(" --algorithm ") + algorithm;
    Output(train_ + "--seed-weight 100 --alpha 5 -o m" + flags);
    EXPECT_THAT(Output("lda-topics m | head -1"),
                testing::AllOf(HasSubstr("piano"), HasSubstr("flour")))
        << algorithm;
  }
}

TEST_F(LdaSeedsTest, AnUpdateKeepsThePriorAndSeedsNewWords) {
  Write("seeds", "sky: telescope quasar\n");
  EXPECT_THAT(Shell(train_ + "-o m").err, HasSubstr("lacks the seed words 'quasar'"));
  Output("for i in $(seq 40); do echo quasar; done >more");
  for (const char* algorithm : {"vb", "gibbs"}) {
    Output(std::string("lda-train more --update m -o n --algorithm ") + algorithm);
    EXPECT_EQ(NamesOf("n", "quasar"), "0:sky|") << algorithm;
    EXPECT_NEAR(TokensOf("n"), TokensOf("m") + 40, 1) << algorithm;
  }
  EXPECT_TRUE(
      Fails("lda-train more --update m --seed-words seeds -o o", "keeps the seed words", 2));
}

TEST_F(LdaSeedsTest, ANewThemeDoesNotTakeASmallSeededTopic) {
  Write("seeds", "sea: whale\n");
  Output(R"(for i in $(seq 200); do echo oak elm ash oak; echo red blue green red; done >old
            for i in 1 2 3; do echo whale whale krill; done >>old
            for i in $(seq 100); do echo tea milk tea sugar tea milk cup pot; done >new
            lda-corpus old -o c && lda-train c.mm --topics 3 --seed-words seeds --seed-weight 5 -o m)");
  for (const char* algorithm : {"vb", "gibbs"}) {
    Output(std::string("lda-train new --update m -o n --algorithm ") + algorithm);
    EXPECT_EQ(Output("lda-topics n --top 1 | head -1 | cut -f 3"), "whale\n") << algorithm;
    EXPECT_NEAR(TokensOf("n"), TokensOf("m") + 800, 1) << algorithm;
  }
}

TEST_F(LdaSeedsTest, WarnsOfAPhraseThatFallsApart) {
  Write("seeds", "sky: star, planet of the moon, zzz orbit\n");
  EXPECT_THAT(Shell(train_ + "-o m").err,
              HasSubstr("lacks the phrases 'planet of the moon', 'zzz orbit'"));
}

TEST_F(LdaSeedsTest, AFileAsPeopleTypeItGivesTheSameTopics) {
  const std::string clean = Output(train_ + "-o m && lda-topics m");
  for (const char* text : {"\uFEFFsky : telescope  orb*\r\nmusic:piano;chord;\r\n",
                           "sky：telescope，orb*\nmusic:\tpiano\tchord",
                           "sky: telescope “orb*” # not flour\n\"music: piano, chord\"\n"}) {
    Write("seeds", text);
    EXPECT_EQ(Output(train_ + "-o n && lda-topics n"), clean) << text;
  }
}

TEST_F(LdaSeedsTest, RefusesSeedsThatCannotWork) {
  const auto refuses = [&](const char* seeds, const char* cause, int status = 1) {
    Write("seeds", seeds);
    return Fails(train_ + "-o m", cause, status);
  };
  EXPECT_TRUE(refuses("sky: star\npiano chord\n", "seeds:2: expected a name"));
  EXPECT_TRUE(refuses("a: star\na: piano\n", "two topics have the name"));
  EXPECT_TRUE(refuses("sea: whale\n", "none of the seed words of 'sea'"));
  EXPECT_TRUE(refuses("1: sky: star\n", "a second colon"));
  EXPECT_TRUE(refuses("", "no seed words"));
  EXPECT_TRUE(refuses("a:x\nb:x\nc:x\nd:x\ne:x\nf:x\n", "6 topics are seeded", 2));
}

TEST_F(LdaSeedsTest, EveryReportShowsNamesAsText) {
  Write("names.csv", "Topic;Name\n3;\"=1+1, <b>\"\n");
  Write("t.csv", "year,text\n1990,flour piano\n");
  Output(train_ + "-o m && lda-name m --names names.csv '1=Music' -o n");
  EXPECT_EQ(Output("lda-topics n | cut -f 4"), "sky\nMusic\n\n\\=1+1, <b>\n\n");
  EXPECT_THAT(Output("lda-topics n --json"), HasSubstr(R"({"topic":1,"name":"Music",)"));
  EXPECT_THAT(Output("lda-infer n t.csv --field text --format csv"),
              StartsWith("id,known_words,sky,Music,topic_2,\"'=1+1, <b>\",topic_4\n"));
  EXPECT_THAT(Output("lda-topics n --corpus t.csv --field text --over year --prevalence"),
              HasSubstr("\n1990,1,Music,1,"));
  EXPECT_THAT(Output("lda-eval n --corpus in.mm --per-topic"), HasSubstr("\nn\t1\tMusic\t"));
  EXPECT_THAT(
      Output("lda-topics n -o topics.csv && cat topics.csv"),
      testing::AllOf(StartsWith("topic,share,words,name\n0,0."), HasSubstr(",\"'=1+1, <b>\"\n")));
  Write("typed", "0：天文\n1,\"a, b\"\n2\tc: d\n");
  EXPECT_EQ(Output("lda-name m --names typed -o - | lda-topics - | cut -f 4"),
            "天文\na, b\nc: d\n\n\n");
  EXPECT_TRUE(Fails("lda-name m 5=x -o o", "there is no topic 5"));
  EXPECT_TRUE(Fails("lda-name m 2=sky -o o", "two topics have the name"));
}

}  // namespace
}  // namespace latent
