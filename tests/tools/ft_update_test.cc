// Training that goes on: from a model, and from a checkpoint.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

// A tenth of each line's words are its label's own, and a quarter are those of its group, which is
// the label's first letter. The rest are anyone's.
std::string GroupedText(size_t lines, const std::vector<std::string>& labels, uint32_t seed) {
  std::mt19937 random(seed);
  std::string text;
  for (size_t line = 0; line < lines; ++line) {
    const std::string& label = labels[random() % labels.size()];
    text += "__label__" + label;
    for (int word = 0; word < 60; ++word) {
      const std::string stem = word < 6 ? label : word < 21 ? label.substr(0, 1) : "";
      const int rank = std::pow(stem.empty() ? 3000 : 200, random() / 0x1p32);
      text += fmt::format(" {}_{}", stem, rank);
    }
    text += '\n';
  }
  return text;
}

class FtUpdate : public test::FastTextSandbox {
 protected:
  FtUpdate() {
    Output(R"(for set in train test; do
        grep -v ' __' $set.txt | grep -v '^__label__l[27] ' >old-$set; grep -v ' __' $set.txt | grep '^__label__l[27] ' >new-$set
      done)");
  }

  double Precision(const std::string& model, const std::string& test) const {
    return std::stod(
        Output(fmt::format("ft-eval {}.bin {} | awk '/^P@1/ {{ print $2 }}'", model, test)));
  }
};

TEST_F(FtUpdate, LearnsNewLabelsFromTheirExamplesAloneAndKeepsTheOld) {
  for (const std::string flags : {"", "-loss ova", "-loss ns", "-minn 2 -maxn 4 -wordNgrams 2"}) {
    SCOPED_TRACE(flags);
    Output("ft-train -input old-train -o old -dim 20 -bucket 20000 " + flags +
           "; ft-train -input new-train --update old.bin -o new -j 1"
           "; ft-train -input new-train --update old.bin -o again -j 7; cmp new.bin again.bin");
    EXPECT_GT(Precision("new", "new-test"), 0.6);
    EXPECT_GT(Precision("new", "old-test"), Precision("old", "old-test") - 0.04);
  }
  Output("ft-train -input new-train --update old.bin -o forgetful --rehearse 0");
  EXPECT_LT(Precision("forgetful", "old-test"), Precision("new", "old-test") - 0.03);
}

TEST_F(FtUpdate, RareLabelsKeepTheWordsThatTheyShareWithANewOne) {
  Write("old-train", GroupedText(900, {"a1", "a1", "a2"}, 1) + GroupedText(100, {"b1", "b2"}, 2));
  Write("new-train", GroupedText(50, {"b3"}, 3));
  Write("old-test", GroupedText(400, {"b1", "b2"}, 4));
  Write("new-test", GroupedText(200, {"b3"}, 5));
  for (const std::string loss : {"softmax", "ova", "ns"}) {
    SCOPED_TRACE(loss);
    Output("ft-train -input old-train -o old -dim 20 -loss " + loss +
           "; ft-train -input new-train --update old.bin -o new");
    EXPECT_GT(Precision("new", "old-test"), 0.55);
    EXPECT_GT(Precision("new", "new-test"), 0.55);
  }
}

TEST_F(FtUpdate, OneExampleOfANewLabelTakesOnlyItsOwnWords) {
  Write("one", "__label__new wicket batsman innings\n");
  for (const std::string flags : {"-loss ns", "-minCount 3"}) {
    SCOPED_TRACE(flags);
    Output("ft-train -input old-train -o old -dim 20 " + flags +
           "; ft-train -input one --update old.bin -o new --weight l0=1.1");
    EXPECT_EQ(Output("echo wicket batsman | ft-predict new.bin"), "__label__new\n");
    EXPECT_GT(Precision("new", "old-test"), Precision("old", "old-test") - 0.03);
  }
}

TEST_F(FtUpdate, NewWordsLeaveTheOldRowsWithTheirOwners) {
  Write("one", "__label__l3 novel novel novel novel\n");
  for (const std::string loss : {"softmax", "hs"}) {
    Train("old", "-maxn 3 -loss " + loss);
    Output(
        "yes \"$(cat one)\" | head -500 >many || true; ft-train -input many --update old.bin -o "
        "new -epoch 1 -lr 1e-30");
    EXPECT_EQ(
        Output(
            R"(paste <(ft-predict old.bin test.txt --prob) <(ft-predict new.bin test.txt --prob) |
                        awk '$1 != $3 || ($2 - $4) ^ 2 > 1e-9')"),
        "");
    EXPECT_THAT(Output("ft-compat dump new.bin dict"), testing::HasSubstr("\nnovel 2000 word\n"));
  }
}

TEST_F(FtUpdate, WordVectorsGainWords) {
  Output(R"(ft-train --model skipgram -input old-train -o old -dim 8 -bucket 3000 -t 1
      ft-train -input new-train --update old.bin -o new)");
  EXPECT_EQ(Output("comm -23 <(tail -n +2 old.vec | cut -d ' ' -f 1 | sort) <(cut -d ' ' -f 1 "
                   "new.vec | sort)"),
            "");
  EXPECT_GT(std::stoi(Read("new.vec")), std::stoi(Read("old.vec")));
}

TEST_F(FtUpdate, RefusesWhatWouldSpoilTheModel) {
  Output(
      "ft-train -input old-train -o hs -dim 8 -loss hs; ft-quantize hs.bin -cutoff 256 -o hs.ftz");
  const std::string update = "ft-train -o new -input new-train --update ";
  EXPECT_TRUE(Fails(update + "hs.bin", "no place in its tree for the new label '__label__l2'"));
  EXPECT_TRUE(Fails(update + "hs.bin -dim 9", "an update cannot change -dim", 2));
  EXPECT_TRUE(Fails(update + "hs.ftz", "a pruned model"));
}

using FtCheckpoint = test::FastTextSandbox;

TEST_F(FtCheckpoint, AKilledRunResumesToTheSameModelOnOtherThreads) {
  for (const std::string flags :
       {"-epoch 200 -cropProb 0.5 -cropMax 30", "--model cbow -t 1 -epoch 30 -maxn 0"}) {
    SCOPED_TRACE(flags);
    const std::string train = "ft-train -input train.txt -dim 20 " + flags;
    const std::string saving = train + " -o resumed --checkpoint state ";
    Output(train + " -o straight");
    Shell(saving +
          "--checkpoint-every 0 -j 1 & until [[ -e state ]]; do :; done; kill -9 $!; wait");
    EXPECT_TRUE(Fails(saving + "-seed 2", "a checkpoint of other examples or other options"));
    EXPECT_THAT(Shell(saving + "-j 3 -v").err, testing::HasSubstr("resuming from state after"));
    Output("cmp straight.bin resumed.bin; [[ ! -e state ]]");
  }
}

TEST_F(FtCheckpoint, OneOfVersion1Resumes) {
  Output(fmt::format("cp '{}' state; cp '{}' .",
                     test::SourcePath("tests/formats/fasttext/version1.checkpoint"),
                     test::SourcePath("docs/examples/languages.txt")));
  EXPECT_THAT(Shell("ft-train -input languages.txt -dim 2 -minCount 3 -epoch 5000 -lr 0.5 "
                    "--checkpoint state -o m -v")
                  .err,
              testing::HasSubstr("resuming from state after"));
  Output("ft-eval m.bin languages.txt --fail-under 0.8");
}

}  // namespace
}  // namespace latent
