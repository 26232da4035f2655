// hmm-chunk --unchunk into a folder.
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using HmmFolderTest = test::Sandbox;

TEST_F(HmmFolderTest, GivesBackAFolderOfSequences) {
  Output(R"(set -e; mkdir in; for i in {1..40}; do seq -s ' ' $i 99 >in/seq$i; done; gzip -n in/seq7
            hmm-chunk in --chunk-size 7 -o chunks
            ulimit -n 24; hmm-chunk -u chunks -o deep/out/; hmm-chunk -u chunks -o deep/out
            gunzip {in,deep/out}/seq7.gz; diff -r in deep/out)");
}

TEST_F(HmmFolderTest, NoNameLeadsOutOfTheFolder) {
  Write("names.csv", "id,text\n../up,a\n" + Path("root") + ",b\n..,c\n.hidden,d\n-f,e\n%2E.,f\n");
  Output("hmm-chunk names.csv --field text --id-field id --per line | hmm-chunk -u -o out/");
  EXPECT_THAT(Files(), testing::ElementsAre("names.csv", "out"));
  EXPECT_EQ(Output("cat out/* | sort | tr -d '\\n'"), "abcdef");
  EXPECT_EQ(Read("out/%2E.%2Fup"), "a\n");

  Output("echo mine >outside; ln -sf ../outside out/%2Df");
  EXPECT_TRUE(
      Fails("hmm-chunk names.csv --field text --id-field id --per line | hmm-chunk -u -o out",
            "is a link"));
  EXPECT_EQ(Read("outside"), "mine\n");
}

TEST_F(HmmFolderTest, WritesNothingIfTwoSequencesShareAName) {
  Write("twice.csv", "id,text\nx,a\ny,b\nx,c\n");
  Output("hmm-chunk twice.csv --field text --id-field id --per line -o chunks");
  EXPECT_TRUE(Fails("hmm-chunk -u chunks -o out/", "two sequences are called 'x'"));
}

}  // namespace
}  // namespace latent
