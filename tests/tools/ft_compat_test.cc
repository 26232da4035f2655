// ft-compat beside Debian's fasttext, and the tools that share its code: ft-vectors and
// ft-quantize.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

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
                    "supervised -dim 2 -minn 2", "supervised -dim 2 -label ch",
                    "cbow -dim 2 -minn 4 -maxn 3 -bucket 0 -epoch 1",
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
  ExpectSame(Training("quantize -cutoff 400 -retrain"));
  Output("ft-quantize ours/m.bin -cutoff 400 -retrain -input train.txt --exact -o exact.ftz");
  EXPECT_TRUE(Read("exact.ftz") == Read("theirs/m.ftz"));
  Output("ft-quantize ours/m.bin -cutoff 600 -qnorm -qout -j 3 -o threaded.ftz");
  ExpectSame(Training("quantize -cutoff 600 -qnorm -qout"));
  EXPECT_TRUE(Read("threaded.ftz") == Read("theirs/m.ftz"));
  EXPECT_TRUE(Fails("ft-quantize threaded.ftz -o out", "quantized already"));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin -cutoff 99 -o out", "needs at least 256 rows"));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin -input train.txt -o out", "needs --retrain", 2));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin -retrain -o out", "-retrain needs -input", 2));
  EXPECT_TRUE(Fails("ft-quantize ours/m.bin --rows f16 -qnorm -o out", "--rows excludes", 2));
}

TEST_F(FtCompat, RefusesNothingThatFastTextReads) {
  ExpectSame(Training("supervised -dim 4 -minn 4 -maxn 3 -bucket 0"));
  for (const char* text :
       {"%PDF-1.4 ba\nK\xE4se\n", "{\"text\": \"ba\"}\n", "id,text\n__label__new ba\n",
        "<?xml ba\n__label__l1,ba\n__label__l1 ba\n"}) {
    Write("odd.csv", text);
    ExpectSame(
        "fasttext predict-prob m.bin ../odd.csv; fasttext test m.bin ../odd.csv; fasttext "
        "print-sentence-vectors m.bin < ../odd.csv");
  }
}

TEST_F(FtCompat, TurnsPretrainedVectorsIntoAModelWithoutAnEpoch) {
  Write("start.vec", "2 2\nba 1 -2\nnew 0.5 7\nundeclared 1 1\n");
  ExpectSame(Training("skipgram -dim 2 -bucket 90 -epoch 0 -pretrainedVectors ../start.vec"));
  EXPECT_TRUE(Fails("ft-train -input train.txt -output m -epoch 0", "raise -epoch", 2));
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

}  // namespace
}  // namespace latent
