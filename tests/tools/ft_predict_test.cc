#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

using namespace std::string_literals;

struct ModelRecipe {
  const char* training;
  const char* quantizing = nullptr;
};

class FtPredictOracle : public test::FastTextOracle,
                        public testing::WithParamInterface<ModelRecipe> {
 protected:
  void ExpectSameOutput(const std::string& model) const {
    Write("test.txt", Read("test.txt") + "\n \t\nunseen\0word\r\n__label__zz\n\xFF\x80 \x80x\n"s);
    for (const auto& [k, threshold] :
         {std::pair{1, "0"}, {5, "0"}, {-1, "0"}, {-1, "0.02"}, {3, "-1"}}) {
      const std::string theirs = fmt::format("{} test.txt {} {}", model, k, threshold);
      const std::string ours = fmt::format(
          "ft-predict {} test.txt -k {} --threshold {} --encoding bytes", model, k, threshold);
      Output(fmt::format("cmp <(fasttext predict-prob {}) <({} --exact --prob -q)", theirs, ours));
      Output(fmt::format("cmp <(fasttext predict {}) <({} -q)", theirs, ours));
    }
  }
};

INSTANTIATE_TEST_SUITE_P(
    Models, FtPredictOracle,
    testing::Values(ModelRecipe{"-loss softmax"},
                    ModelRecipe{"-loss softmax -minn 2 -maxn 4 -wordNgrams 2"},
                    ModelRecipe{"-loss hs -minn 1 -maxn 3 -dim 7"},
                    ModelRecipe{"-loss ova -maxn 3"}, ModelRecipe{"-loss ns -wordNgrams 3"},
                    ModelRecipe{"-minCount 1500 -maxn 2"},
                    ModelRecipe{"-loss hs -maxn 4 -wordNgrams 2 -dim 7", "-cutoff 500 -qnorm"},
                    ModelRecipe{"-loss ova -dim 7 -minCount 3", "-dsub 3"}));

TEST_P(FtPredictOracle, PrintsWhatFastTextPrints) {
  Train("m", GetParam().training);
  if (GetParam().quantizing == nullptr) return ExpectSameOutput("m.bin");
  Output(fmt::format("fasttext quantize -input train.txt -output m -verbose 0 {}",
                     GetParam().quantizing));
  ExpectSameOutput("m.ftz");
}

TEST_F(FtPredictOracle, ReadsAQuantizedOutputMatrix) {
  Write("train.txt", test::LabelledText(3000, 300, 1));
  for (const char* loss : {"softmax", "hs"}) {
    Train("m", fmt::format("-dim 5 -maxn 3 -loss {}", loss));
    Output("fasttext quantize -input train.txt -output m -verbose 0 -cutoff 400 -qout -qnorm");
    ExpectSameOutput("m.ftz");
  }
}

TEST_F(FtPredictOracle, ReadsVersion11WithoutItsCharacterNgrams) {
  Train("m", "-maxn 3");
  const std::string before = Output("ft-predict m.bin test.txt --prob --exact");
  Write("m.bin", Read("m.bin").replace(4, 1, "\x0B"));
  EXPECT_NE(Output("ft-predict m.bin test.txt --prob --exact"), before);
  ExpectSameOutput("m.bin");
}

TEST_F(FtPredictOracle, RefusesWordVectors) {
  Output(
      "fasttext cbow -input test.txt -output v -dim 2 -bucket 10 -epoch 1 -loss hs -thread 1 "
      "-verbose 0");
  EXPECT_TRUE(Fails("ft-predict v.bin test.txt -o out", "v.bin: this model holds word vectors"));
  EXPECT_TRUE(Fails("ft-quantize v.bin -o out", "only --rows"));
}

class FtPredict : public test::FastTextSandbox {
 protected:
  FtPredict() { Train("m", "-minn 2 -maxn 4"); }
};

TEST_F(FtPredict, OutputDoesNotDependOnThreadsOrOnHowTextArrives) {
  Write("big.txt", test::LabelledText(30000, 18, 3));
  const std::string expected = Output("ft-predict m.bin big.txt --prob -k 2 -j 1");
  EXPECT_EQ(std::count(expected.begin(), expected.end(), '\n'), 30000);
  for (const char* script :
       {"ft-predict m.bin big.txt --prob -k 2 -j 7",
        "gzip -1 < big.txt | ft-predict m.bin --prob -k 2",
        "ft-predict <(gzip -1 < m.bin) <(head -9 big.txt) - --prob -k 2 < <(tail -n +10 big.txt)",
        "ft-predict m.bin big.txt --prob -k 2 -o out.gz; gzip -dc out.gz",
        "tr '\\n' '\\r' < big.txt | iconv -f UTF-8 -t UTF-16 | ft-predict m.bin --prob -k 2",
        "head -c -1 big.txt | ft-predict m.bin --prob -k 2"}) {
    EXPECT_TRUE(Output(script) == expected) << script;
  }
}

TEST_F(FtPredict, AVeryLongLineAndAVeryLongWordGetTheExactRanking) {
  Output(
      "for i in $(seq 40); do tr '\\n' ' ' < test.txt; done > long.txt; echo >> long.txt\n"
      "tr -d ' _' < long.txt > word.txt\n"
      "cmp <(ft-predict m.bin long.txt word.txt -k 5) <(ft-predict m.bin long.txt word.txt "
      "-k 5 --exact)");
}

TEST_F(FtPredict, BadModelsGiveOneLineAndNoOutput) {
  Output(
      "head -c 200 m.bin > early.bin; head -c -60 m.bin > late.bin; : > empty.bin\n"
      R"({ head -c -4 m.bin; printf '\0\0\xC0\x7F'; } > nan.bin)");
  EXPECT_TRUE(
      Fails("ft-predict absent.bin test.txt -o out", "ft-predict: absent.bin: cannot open"));
  EXPECT_TRUE(Fails("ft-predict early.bin test.txt -o out", "ends inside the vocabulary"));
  EXPECT_TRUE(Fails("ft-predict late.bin test.txt -o out", "ends inside the output matrix"));
  EXPECT_TRUE(Fails("ft-predict empty.bin test.txt -o out", "empty, not a fastText model"));
  EXPECT_TRUE(Fails("ft-predict nan.bin test.txt -o out", "nan.bin: damaged"));
  Write("words.vec", "1 2\napple 0.5 -0.25\n");
  EXPECT_TRUE(Fails("ft-predict words.vec test.txt", "use the .bin"));
  EXPECT_TRUE(Fails("ft-vectors <(tail -c +9 m.bin) test.txt", "from before May 2017"));
  EXPECT_TRUE(Fails("ft-predict test.txt m.bin -o out", "test.txt: not a fastText model"));
  EXPECT_TRUE(Fails("ft-predict m.bin m.bin -o out", "this is a fastText model, not text"));
  EXPECT_TRUE(Fails("ft-predict m.bin test.txt -k 0", "-k: expected at least 1", 2));
  EXPECT_TRUE(Fails("ft-predict m.bin test.txt --threshold 50", "at most 1", 2));
}

}  // namespace
}  // namespace latent
