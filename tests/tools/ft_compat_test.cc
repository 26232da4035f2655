// ft-compat beside Debian's fasttext, and the tools that share its code: ft-eval, ft-vectors and
// ft-quantize.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class FtCompat : public test::FastTextOracle, public testing::WithParamInterface<const char*> {
 protected:
  // Runs the command on both sides, each in its own folder, and compares all that they write.
  void ExpectSame(const std::string& command) const {
    Output(fmt::format(R"(mkdir -p theirs ours link; ln -sf "`command -v ft-compat`" link/fasttext
                          (cd theirs; {0}) > theirs/stdout
                          (cd ours; PATH=../link:$PATH; {0}) > ours/stdout
                          diff -r theirs ours | head -5 >&2)",
                       command));
  }

  static std::string Training(const std::string& words) {
    return "fasttext " + words + " -input ../train.txt -output m -thread 1 -verbose 0";
  }
};

INSTANTIATE_TEST_SUITE_P(
    Training, FtCompat,
    testing::Values("supervised -dim 6 -maxn 3 -bucket 900 -saveOutput",
                    "skipgram -dim 10 -bucket 900 -t 0.01 -saveOutput",
                    "skipgram -dim 7 -loss hs -maxn 0 -ws 2 -seed 4 -epoch 2",
                    "skipgram -dim 4 -loss softmax -bucket 900 -epoch 1",
                    "skipgram -dim 4 -loss ova -maxn 0 -minCount 20 -epoch 1 -t 1",
                    "cbow -dim 10 -bucket 900 -neg 12 -lr 0.1",
                    "cbow -dim 5 -loss hs -bucket 900 -minn 1 -maxn 2 -t 0.01",
                    "cbow -dim 5 -loss ova -maxn 0 -minCount 20 -epoch 1",
                    "cbow -dim 5 -loss softmax -maxn 0 -minCount 20 -label ch"));

TEST_P(FtCompat, TrainsTheSameFiles) { ExpectSame(Training(GetParam())); }

TEST_F(FtCompat, WordVectorsFromAFewVeryLongLines) {
  Write("train.txt", test::LabelledText(6000, 18, 1));
  Output("for i in 1 2; do tr '\\n' ' ' < train.txt; echo; done > long; mv long train.txt");
  for (const char* min_count : {"1", "5"}) {  // With 5 the end of a line is too rare to count.
    ExpectSame(
        Training(fmt::format("cbow -dim 4 -maxn 0 -epoch 2 -loss hs -minCount {}", min_count)));
  }
}

TEST_F(FtCompat, QuantizesToTheSameBytes) {
  Write("train.txt", test::LabelledText(2500, 300, 1));
  ExpectSame(Training("supervised -dim 5 -maxn 3 -bucket 700 -lr 0.5 -loss hs"));
  for (const char* flags : {"-dsub 3", "-cutoff 600 -qnorm -qout", "-cutoff 400 -retrain",
                            "-cutoff 300 -retrain -epoch 2 -lr 0.3 -dsub 9"}) {
    ExpectSame(Training(fmt::format("quantize {}", flags)));
  }
  Output("ft-quantize ours/m.bin -cutoff 600 -qnorm -qout -j 3 -o threaded.ftz");
  ExpectSame(Training("quantize -cutoff 600 -qnorm -qout"));
  EXPECT_TRUE(Read("threaded.ftz") == Read("theirs/m.ftz"));
  EXPECT_TRUE(Fails("ft-quantize threaded.ftz -o out", "quantized already"));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin -cutoff 99 -o out", "needs at least 256 rows"));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin -input train.txt -o out", "needs --retrain", 2));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin -retrain -o out", "-retrain needs -input", 2));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin --rows f16 -qnorm -o out", "excludes --rows", 2));
}

TEST_F(FtCompat, QuantizesASampleOfManyRows) {
  ExpectSame(Training("supervised -dim 2 -maxn 3 -bucket 66000") + ";" +
             Training("quantize -dsub 1"));
}

TEST_F(FtCompat, PredictsTestsAndDumps) {
  ExpectSame(Training("supervised -dim 6 -minn 2 -maxn 3 -bucket 900 -lr 0.5"));
  for (const char* command :
       {"predict m.bin ../test.txt", "predict-prob m.bin - -1 0.05 < ../test.txt",
        "test m.bin ../test.txt", "test m.bin ../test.txt -1 0.2", "test m.bin ../test.txt 2 1.5",
        "test-label m.bin ../test.txt 2 | tail -3",
        "test-label m.bin ../test.txt | grep -o 'Precision : [^ ]*'",
        "print-sentence-vectors m.bin < ../test.txt", "dump m.bin args", "dump m.bin dict",
        "dump m.bin input", "dump m.bin output"}) {
    ExpectSame(fmt::format("fasttext {}", command));
  }
  EXPECT_EQ(Output("ft-compat predict ours/m.bin test.txt 2 0 3"),
            Output("fasttext predict ours/m.bin test.txt 2"));
  EXPECT_TRUE(Fails("ft-compat predicts m.bin", "expected one of supervised,", 2));
}

TEST_F(FtCompat, AnswersQueriesAboutVectors) {
  ExpectSame(Training("skipgram -dim 9 -bucket 900 -minn 1 -t 0.01"));
  Write("words", "ba méni\n\nunseen中 </s>\nche\nba\n");
  for (const char* command :
       {"print-word-vectors m.bin < ../words", "print-sentence-vectors m.bin < ../words",
        "print-ngrams m.bin ba", "print-ngrams m.bin é中x", "nn m.bin < ../words",
        "nn m.bin 3 < ../words", "analogies m.bin 4 < ../words | head -9 || true"}) {
    ExpectSame(fmt::format("fasttext {}", command));
  }
  EXPECT_EQ(Output("ft-vectors ours/m.bin words -j 3"),
            Output("fasttext print-word-vectors ours/m.bin < words"));
  EXPECT_EQ(Output("ft-vectors ours/m.bin words --sentences"),
            Output("fasttext print-sentence-vectors ours/m.bin < words"));
  EXPECT_TRUE(Output("ft-vectors ours/m.bin --vocabulary") == Read("theirs/m.vec"));
  EXPECT_EQ(Output("echo ba | ft-vectors ours/m.bin --neighbours -k 2"),
            Output("echo ba | fasttext nn ours/m.bin 2 | sed -n 1,2p | paste -s | sed 's/Query "
                   "word? /ba\\t/'"));
  EXPECT_THAT(Output("echo ba che di | ft-vectors ours/m.bin --analogies -k 1"),
              testing::MatchesRegex("ba che di\t[^ ]+ 0.[0-9]+\n"));
  EXPECT_TRUE(
      Fails("ft-vectors ours/m.bin words --analogies -o out", "words:1: expected the three words"));
}

class FtEval : public test::Sandbox {
 protected:
  // Four examples that are all predicted b, and of which three are.
  FtEval() {
    Write("train.txt", "__label__b x\n__label__a y\n__label__c z\n");
    Write("test.txt", "__label__b x\n__label__b x\n__label__b x\n__label__a x\n");
    Output("ft-train -input train.txt -output m -thread 1 -epoch 100 -lr 1");
  }
};

TEST_F(FtEval, GivesCorrectFiguresForEachLabel) {
  EXPECT_EQ(Output("ft-eval m.bin test.txt"),
            "examples\t4\nP@1\t0.7500\nR@1\t0.7500\nF1\t0.7500\nmacro F1\t0.4286\n\n"
            "precision  recall      F1      gold  predicted  label\n"
            "   0.7500  1.0000  0.8571         3          4  b\n"
            "        -  0.0000  0.0000         1          0  a\n\n"
            "    times  gold -> predicted\n"
            "        1  a -> b\n");
  EXPECT_THAT(
      Output("ft-compat test-label m.bin - < test.txt"),
      HasSubstr("F1-Score : 0.857143  Precision : 0.750000  Recall : 1.000000   __label__b\n"));
  EXPECT_EQ(
      Output("gzip < test.txt | ft-eval m.bin - --json"),
      R"({"examples":4,"unlabelled":0,"unknown_labels":0,"k":1,"precision":0.750000,"recall":0.750000,)"
      R"("f1":0.750000,"gold":4,"predicted":4,"hits":3,"macro_f1":0.428571,"labels":[)"
      R"({"label":"b","precision":0.750000,"recall":1.000000,"f1":0.857143,"gold":3,"predicted":4,"hits":3},)"
      R"({"label":"a","precision":null,"recall":0.000000,"f1":0.000000,"gold":1,"predicted":0,"hits":0}],)"
      R"("confusions":[{"gold":"a","predicted":"b","count":1}]})"
      "\n");
}

TEST_F(FtEval, GatesOnAMetricAndStillWritesTheReport) {
  Output("ft-eval m.bin test.txt --fail-under 0.75 -o report; : > report");
  EXPECT_TRUE(Fails("ft-eval m.bin test.txt --fail-under 0.76 -o report",
                    "m.bin: precision is 0.75, under 0.76"));
  EXPECT_THAT(Read("report"), HasSubstr("macro F1"));
  Write("test.txt", "__label__b x x x x\n__label__a x x\n__label__b x\n__label__b y\n");
  for (const auto& [metric, value] : {std::pair{"macro-f1", "0.333333"},
                                      {"recall:b", "0.666667"},
                                      {"precisionAtRecall:60:b", "0.666667"},
                                      {"recallAtPrecision:100:b", "0.333333"},
                                      {"precisionAtRecall:90", "0,"}}) {
    EXPECT_TRUE(Fails(fmt::format("ft-eval m.bin test.txt --fail-under 1 --metric {}", metric),
                      fmt::format("{} is {}", metric, value)));
  }
}

TEST_F(FtEval, SaysWhatItLeftOut) {
  Write("odd.txt", "__label__b x\n__label__new x\nx\n\n");
  EXPECT_THAT(Shell("ft-eval m.bin odd.txt").err,
              HasSubstr("left out 1 lines without a label, and 1 with none"));
  EXPECT_TRUE(Fails("ft-eval m.bin odd.txt -q --fail-under 0.6", "precision is 0.5, under 0.6"));
  EXPECT_EQ(Output("echo unseen | ft-vectors m.bin --neighbours"), "unseen\n");
  EXPECT_TRUE(Fails("echo x | ft-eval m.bin - -o out", "stdin: has no labels"));
  EXPECT_THAT(
      Output(R"(echo '{"t": "y", "l": ["a", "c"]}' | ft-eval m.bin - --field t --label-field l)"),
      HasSubstr("P@1\t1.0000\nR@1\t0.5000\n"));
}

}  // namespace
}  // namespace latent
