// ft-quantize's compact rows. ft_compat_test.cc compares its .ftz files with fastText's.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

class FtQuantize : public test::Sandbox {
 protected:
  FtQuantize() {
    Output(fmt::format("cp '{}' train.txt; cut -d ' ' -f 2- train.txt > lines.txt",
                       test::SourcePath("docs/examples/languages.txt")));
    Train("m", "");
  }

  void Train(const std::string& name, const std::string& flags) const {
    Output(
        fmt::format("ft-train -input train.txt -output {} -j 1 -minn 2 -maxn 4 -dim 16 -bucket "
                    "9000 -epoch 100 -lr 1 {}",
                    name, flags));
  }

  double Score(const char* model) const {
    return std::stod(
        Output(fmt::format("echo la Stadt | ft-predict {} --prob | cut -d ' ' -f 2", model)));
  }
};

TEST_F(FtQuantize, CompactRowsAreSmallerAndAgree) {
  for (const auto& [rows, share] : {std::pair{"f16", 0.52}, {"int8", 0.34}}) {
    Output(fmt::format("ft-quantize m.bin --rows {} -o small -j 3", rows));
    EXPECT_LT(Read("small").size(), share * Read("m.bin").size());
    EXPECT_EQ(Output("ft-predict small lines.txt"), Output("ft-predict m.bin lines.txt"));
    EXPECT_NEAR(Score("small"), Score("m.bin"), 0.005);
  }
  std::string bytes = Read("small");
  Write("cut", bytes.substr(0, bytes.size() - 1));
  bytes[bytes.size() / 2] ^= 1;
  Write("damaged", bytes);
  EXPECT_TRUE(Fails("ft-predict cut lines.txt -o out", "cut: truncated"));
  EXPECT_TRUE(Fails("ft-predict damaged lines.txt -o out", "fails its checksum"));
  EXPECT_TRUE(Fails("ft-quantize lines.txt --rows f16 -o out", "not a fastText model"));
}

TEST_F(FtQuantize, TheRowsOfALargeCompactModelAreCheckedBeforeAnyAnswer) {
  Train("big", "-epoch 1 -bucket 2200000");
  Output(
      "ft-quantize big.bin --rows f16 -o big; ft-predict big lines.txt --verify\n"
      "printf x | dd of=big bs=1 seek=60000000 conv=notrunc status=none");
  EXPECT_TRUE(Fails("echo Haus | ft-predict big", "fails its checksum"));
  EXPECT_TRUE(Fails("ft-predict m.bin lines.txt --verify", "needs a compact model", 2));
  EXPECT_TRUE(Fails("ft-vectors big --vocabulary -o out", "fails its checksum"));
  EXPECT_TRUE(Fails("ft-compat dump big input >/dev/null", "fails its checksum"));
}

TEST_F(FtQuantize, Version1OfTheCompactFileStillOpens) {
  EXPECT_EQ(Output(fmt::format("printf 'a\\nb\\n' | ft-predict '{}' --prob",
                               test::SourcePath("tests/formats/fasttext/version1.int8"))),
            "__label__x 0.997876\n__label__y 0.997905\n");
}

TEST_F(FtQuantize, RetrainsOneVsAllOnNegativeExamples) {
  Train("m", "-loss ova");
  Write("in", R"({"t": "the train", "l": ["en"]})"
              "\n"
              R"({"t": "xyz", "l": []})");
  Output("ft-quantize m.bin -cutoff 300 -retrain -input in --field t --label-field l -o m.ftz");
  EXPECT_EQ(Output("echo the train | ft-predict m.ftz"), "__label__en\n");
}

}  // namespace
}  // namespace latent
