#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

using namespace std::string_literals;

class FtTrainOracle : public test::FastTextOracle, public testing::WithParamInterface<const char*> {
 protected:
  void ExpectSameBytes(const std::string& flags) const {
    const std::string shared =
        "-input train.txt -thread 1 -verbose 0 -dim 10 -bucket 3000 " + flags;
    Output(
        fmt::format("fasttext supervised -output theirs {0}\nft-train --exact -output "
                    "ours {0} --encoding bytes\ncmp "
                    "theirs.bin ours.bin",
                    shared));
  }
};

INSTANTIATE_TEST_SUITE_P(
    Flags, FtTrainOracle,
    testing::Values("", "-lr 0.1 -t 1e-4 -ws 0 -pretrainedVectors ''", "-dim 100 -lr 1 -epoch 12",
                    "-dim 1 -seed -5 -lrUpdateRate 0", "-loss hs -lr 0.7 -minn 2 -maxn 4",
                    "-loss hs -dim 17 -wordNgrams 3 -seed 9", "-loss ova -lr 0.5 -wordNgrams 2",
                    "-loss one-vs-all -maxn 2 -minCount 5", "-loss ns -lr 0.5 -neg 20",
                    "-loss ns -neg 0 -minn 3 -maxn 6", "-minCountLabel 60 -minCount 1500 -maxn 3",
                    "-label ch -lrUpdateRate 5000", "-minn 4 -maxn 3",
                    "-minn 4 -maxn 3 -bucket 0"));

TEST_P(FtTrainOracle, WritesFastTextsBytes) { ExpectSameBytes(GetParam()); }

TEST_F(FtTrainOracle, OddLinesAreReadAsFastTextReadsThem) {
  Write("train.txt", Read("test.txt") +
                         "\n\nno label\n__label__l1\n__label__l2 a </s> __label__l3 b </s>\n"
                         "a\0b\r\n__label__l1 __label__l1 \xFF\x80 x\ry\n"s);
  ExpectSameBytes("-wordNgrams 2 -maxn 3");
}

TEST_F(FtTrainOracle, ExactTrainingIgnoresTheNumberOfThreads) {
  ExpectSameBytes("");
  Output("ft-train --exact -input train.txt -output ours -dim 10 -j 3; cmp theirs.bin ours.bin");
}

TEST_F(FtTrainOracle, StartsFromPretrainedVectorsAndSavesTheOutputRows) {
  Write("start.vec", "4 3\nba 1 -2 0.5 \nnew 1e-3 0 7 \n__label__l1 1 1 1 \nbaba 0.1 0.2 0.3 \n");
  ExpectSameBytes("-dim 3 -maxn 2 -minCount 40 -pretrainedVectors start.vec -saveOutput");
  EXPECT_EQ(Read("ours.output"), Read("theirs.output"));
}

using FtTrain = test::FastTextSandbox;

// fastText's own steps, which --exact takes, are the yardstick.
TEST_F(FtTrain, MinibatchesLearnAsWellAsSingleStepsOnHardCorpora) {
  Output(R"(sort train.txt >sorted; head -20 train.txt >twenty; cut -d ' ' -f 1-3 train.txt >short
      awk '{ $1 = $1 == "__label__l12" ? "__label__rare" : "__label__common" } $2 !~ /^__/' train.txt >unequal)");
  const auto accuracy = [&](const std::string& corpus, const std::string& flags) {
    const test::Outcome outcome =
        Shell(fmt::format("ft-train -input {0} -o m -dim 40 -lr 1 -epoch 25 {1} && ft-eval m.bin "
                          "{0} | awk '/^P@1/ {{ print $2 }}'",
                          corpus, flags));
    return outcome.status == 0 ? std::stod(outcome.out) : 0;
  };
  for (const std::string corpus : {"sorted", "twenty", "short", "unequal"}) {
    for (const std::string loss : {"-loss softmax", "-loss hs", "-loss ova", "-loss ns"}) {
      EXPECT_GT(accuracy(corpus, loss), std::max(accuracy(corpus, loss + " --exact") - 0.02, 0.7))
          << corpus << ' ' << loss;
    }
  }
}

TEST_F(FtTrain, WordVectorsDoNotDependOnThePaceOfAPipe) {
  const std::string train = "ft-train --model skipgram -dim 8 -bucket 3000 -epoch 1 ";
  Output(
      train +
      "-input train.txt -o a; { head -c 9000 train.txt; sleep 0.3; tail -c +9001 train.txt; } | " +
      train + "-input - -o b; cmp a.bin b.bin");
}

TEST_F(FtTrain, TheDefaultsLearnASortedOrTinyCorpus) {
  const auto accuracy = [&](const std::string& flags) {
    return std::stod(Output("sort train.txt | ft-train -input - -output m -thread 1 -dim 12 " +
                            flags + "; ft-eval m.bin test.txt | awk '/^P@1/ { print $2 }'"));
  };
  EXPECT_LT(accuracy("--exact"), 0.6);
  EXPECT_GT(accuracy(""), 0.8);
  EXPECT_GT(accuracy("--exact -epoch 2 -lr 1 --shuffle"), accuracy("--exact -epoch 2 -lr 1") + 0.1);

  Output(fmt::format(
      "ft-train -input '{0}' -output tiny.bin -j 1; ft-eval tiny.bin '{0}' --fail-under 1",
      test::SourcePath("docs/examples/languages.txt")));
  EXPECT_GT(std::stod(Output("echo the train | ft-predict tiny.bin --prob | cut -d ' ' -f 2")),
            0.9);
}

TEST_F(FtTrain, MinibatchesBearARateAtWhichSingleStepsDiverge) {
  const std::string train = "ft-train -input train.txt -output m -dim 12 -lr 30 -loss ova";
  EXPECT_TRUE(Fails(train + " --exact", "training diverged"));
  Output(train + "; ft-eval m.bin test.txt --fail-under 0.85");
}

TEST_F(FtTrain, RetrainingSuitsASortedCorpusAndTheModelsPrefix) {
  Output("sed -i s/__label__/@/g train.txt test.txt");
  Train("m", "-label @ -lr 0.01");
  const auto accuracy = [&](const std::string& flags) {
    return std::stod(
        Output("sort train.txt | ft-quantize m.bin -cutoff 256 -retrain -input - -j 1 -o m.ftz " +
               flags + "; ft-eval m.ftz test.txt | awk '/^P@1/ { print $2 }'"));
  };
  EXPECT_GT(accuracy(""), accuracy("--exact") + 0.1);
}

TEST_F(FtTrain, AugmentationChangesNothingUntilItAltersALine) {
  Train("plain", "-maxn 3");
  Train("m", "-maxn 3 -cropProb 0 -cropMin 2 -cropMax 9 -cropUnit word -normProb 0");
  EXPECT_TRUE(Read("m.bin") == Read("plain.bin"));
  // ova draws nothing itself, so the draws for crops that are too long to cut leave no trace.
  Train("plain", "-loss ova -wordNgrams 2");
  Train("m", "-loss ova -wordNgrams 2 -cropProb 1 -cropMin 500 -cropMax 900");
  EXPECT_TRUE(Read("m.bin") == Read("plain.bin"));
}

TEST_F(FtTrain, CroppingAndNormalizingTeachShortAndLowerCaseText) {
  const auto accuracy = [&](const std::string& flags, const char* test) {
    Train("m", "-minn 2 -maxn 4 -epoch 20 -bucket 30000 " + flags);
    return std::stod(Output(fmt::format("ft-eval m.bin {} | awk '/^P@1/ {{ print $2 }}'", test)));
  };
  Output("awk '{ print $1, $NF }' test.txt > short.txt");
  const double uncropped = accuracy("", "short.txt");
  EXPECT_GT(accuracy("-cropProb 0.8 -cropMax 1 -cropUnit word", "short.txt"), uncropped);
  EXPECT_GT(accuracy("-cropProb 0.8 -cropMin 3 -cropMax 9", "short.txt"), uncropped);
  Output(R"(sed -i -E 's/ ([^_].*)/ \U\1/' train.txt; sed -i 's/Z/z/g' test.txt)");
  EXPECT_GT(accuracy("-normProb 0.5", "test.txt"), accuracy("", "test.txt") + 0.1);
}

TEST_F(FtTrain, AutotuneKeepsGivenFlagsAndMeetsTheSize) {
  const std::string tune =
      "ft-train -input train.txt -output m -dim 8 -bucket 9000 -thread 1 -autotune-validation "
      "test.txt ";
  const test::Outcome outcome = Shell(tune + "-autotune-duration 5 -epoch 3 -v");
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("trial 1: [0-9.]+ with -epoch 3 -lr 1 -dim 8.*best of [0-9]+ "
                                     "trials: f1 0.[89][0-9]+ with -epoch 3 -lr [0-9.]+ -dim 8"));
  Output("ft-eval m.bin test.txt --metric f1 --fail-under 0.8");

  Output(tune +
         "-autotune-duration 4 -epoch 3 -autotune-modelsize 16k -autotune-metric "
         "recallAtPrecision:50:l0");
  EXPECT_LE(Read("m.ftz").size(), 16000);
  EXPECT_TRUE(Fails(tune + "-autotune-duration 2 -epoch 1 -autotune-modelsize 1k",
                    "needs at least 256 rows"));
  EXPECT_TRUE(Fails(tune + "-autotune-duration 1e-9", "no trial finished in time"));
  EXPECT_TRUE(Fails(tune + "-autotune-metric f2", "'f2' is no metric", 2));
  EXPECT_TRUE(Fails(tune + "-autotune-metric f1:zz", "no label 'zz'", 2));
}

TEST_F(FtTrain, AccidentsGiveOneLineAndKeepTheOldModel) {
  Write("m.bin", "the old model");
  Write("empty.txt", "");
  Write("plain.txt", "no labels here\n");
  Write("one.txt", "__label__a x\n");
  Write("bare.txt", "__label__a\n__label__a\n");
  Write("short.vec", "2 1\na 1\n");
  Output("gzip < train.txt | head -c 5000 > cut.gz || true");
  const std::string train = "ft-train -output m -input ";
  EXPECT_TRUE(Fails(train + "absent.txt", "ft-train: absent.txt: cannot open"));
  EXPECT_TRUE(Fails(train + "empty.txt", "empty.txt: is empty"));
  EXPECT_TRUE(Fails(train + "plain.txt", "has no labels"));
  EXPECT_TRUE(Fails(train + "cut.gz", "cut.gz: truncated"));
  Output("mkdir folder");
  EXPECT_TRUE(Fails(train + "folder", "the folder has no files"));
  EXPECT_TRUE(Fails(train + "one.txt -loss ns", "needs at least two"));
  EXPECT_TRUE(Fails(train + "one.txt -minCount 9", "lower -minCount"));
  EXPECT_TRUE(Fails(train + "bare.txt -minCount 3 -wordNgrams 2", "no line has both"));
  EXPECT_TRUE(Fails(train + "train.txt -lr 1e6", "a rate above 100", 2));
  EXPECT_TRUE(Fails(train + "train.txt -maxn 3 -bucket 200000000 -dim 60000", "would need"));
  EXPECT_TRUE(Fails(train + "train.txt -pretrainedVectors short.vec", "train with -dim 1"));
  EXPECT_TRUE(Fails(train + "train.txt -pretrainedVectors short.vec -dim 1", "declares 2 vectors"));
  EXPECT_TRUE(Fails("ulimit -f 8; " + train + "train.txt", "m.bin: cannot write"));
  EXPECT_TRUE(Fails(train + "train.txt -lr -1", "--lr: expected a number above 0", 2));
  EXPECT_TRUE(Fails(train + "train.txt -epochs 3", "did you mean --epoch?", 2));
  EXPECT_TRUE(Fails(train + "train.txt -maxn 3 -bucket 0", "-bucket 0", 2));
  EXPECT_TRUE(Fails(train + "train.txt -minn 2", "-minn needs a -maxn", 2));
  EXPECT_TRUE(Fails(train + "train.txt -minn 5 -maxn 2", "-minn is above -maxn", 2));
  EXPECT_TRUE(Fails(train + "train.txt -cropMax 9", "needs --cropProb", 2));
  EXPECT_TRUE(Fails(train + "train.txt -cropProb 0.5", "needs a -cropMax", 2));
  EXPECT_TRUE(Fails(train + "plain.txt --model cbow", "no word occurs 5 times"));
  EXPECT_TRUE(Fails("ft-compat supervised -output m -input train.txt -input test.txt",
                    "--input: takes one file", 2));
  EXPECT_TRUE(Fails(train + "m.bin", "is both an input and the output", 2));
  EXPECT_EQ(Read("m.bin"), "the old model");
}

}  // namespace
}  // namespace latent
