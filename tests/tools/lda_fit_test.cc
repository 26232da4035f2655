// The length, the priors and the reported fit of lda-train, under either algorithm.
#include <gmock/gmock.h>

#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class LdaFitTest : public test::TopicsSandbox {
 protected:
  // Writes six documents about two subjects, with every count multiplied by `weight`.
  void WriteSix(const std::string& weight) const {
    Output("awk -v w=" + weight + R"( 'BEGIN {
      print "%%MatrixMarket matrix coordinate real general\n6 6 18"
      for (d = 1; d <= 6; d++) for (t = 1; t <= 3; t++) print d, d % 2 * 3 + t, w * (1 + (d + t) % 3)
    }' >six.mm)");
  }
};

TEST_F(LdaFitTest, ALengthThatTheUserSetDrawsNoWarning) {
  for (const std::string flags : {"--passes 1 --chunksize 999", "--algorithm gibbs --sweeps 3"}) {
    EXPECT_EQ(Shell("lda-train in.mm --vocab ids --topics 5 -o m " + flags).err, "");
  }
}

TEST_F(LdaFitTest, SlowTrainingGoesOnHoweverItIsWatched) {
  const std::string train =
      "lda-train in.mm --vocab ids --topics 5 --start random --offset 40000 -o m";
  EXPECT_THAT(Shell(train + " --eval-every 10").err, HasSubstr("update 330 of 430"));
  EXPECT_EQ(Shell("mv m watched; " + train + " && cmp m watched 1>&2").err, "");
}

TEST_F(LdaFitTest, FourEquallyLikelyWordsHaveAPerplexityOfFour) {
  Write("four.mm", "%%MatrixMarket matrix coordinate pattern general\n4 4 4\n1 1\n2 2\n3 3\n4 4\n");
  for (const std::string flags : {"", "--alpha 0.0001", "--algorithm gibbs"}) {
    EXPECT_THAT(Shell("lda-train four.mm --topics 1 --eval-every 320 -o m " + flags).err,
                HasSubstr("perplexity 4.0 "));
  }
}

TEST_F(LdaFitTest, IdenticalTopicsAreAnError) {
  WriteSix("0.001");
  EXPECT_EQ(
      Output("lda-train six.mm --topics 2 -o - | lda-topics - --top 1 | cut -f3 | sort -u | wc -l"),
      "2\n");
  EXPECT_TRUE(Fails("lda-train six.mm --topics 2 --eta 0.02 -o out", "came out identical"));
}

// Never regenerate these files: they stand for runs that users have under way.
TEST_F(LdaFitTest, ResumesVersion1WithDefaultLengthsAndLearnedPriors) {
  for (const std::string algorithm : {"vb", "gibbs"}) {
    WriteSix(algorithm == "vb" ? "0.25" : "1");
    Output("cp " +
           test::SourcePath("tests/formats/lda/version1-auto." + algorithm + "-checkpoint") +
           " state");
    EXPECT_THAT(Shell("lda-train six.mm --topics 2 --alpha auto --eta auto --checkpoint state -v "
                      "-o m --algorithm " +
                      algorithm)
                    .err,
                HasSubstr("resuming from state"));
    EXPECT_EQ(Output("lda-topics m | cut -f2"), "50.0%\n50.0%\n");
  }
}

}  // namespace
}  // namespace latent
