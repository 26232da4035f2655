#include "formats/fasttext/fasttext_model.h"

#include <gmock/gmock.h>

#include "formats/fasttext/word_vectors.h"
#include "formats/format_error.h"
#include "tests/support/fasttext_sandbox.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;

class FastTextFile : public test::FastTextOracle {
 protected:
  // A dense model and a pruned, quantized one, both written by fastText.
  std::vector<std::string> Models() const {
    Output(
        "head -20 train.txt > few.txt\n"
        "fasttext supervised -input few.txt -output m -dim 3 -maxn 3 -bucket 400 -thread 1 "
        "-verbose 0\n"
        "fasttext quantize -input few.txt -output m -cutoff 300 -qnorm -verbose 0");
    return {Read("m.bin"), Read("m.ftz")};
  }
};

TEST_F(FastTextFile, IsWrittenBackByteForByte) {
  for (const std::string& bytes : Models()) {
    std::string written;
    WriteFastTextModel(ParseFastTextModel(bytes),
                       [&](std::string_view piece) { written += piece; });
    EXPECT_TRUE(written == bytes);
  }
}

TEST_F(FastTextFile, BytesAfterTheEndAreAnError) {
  for (const std::string& bytes : Models()) {
    EXPECT_THAT([&] { ParseFastTextModel(bytes + '\0'); }, ThrowsWith("follow the end"));
  }
}

TEST_F(FastTextFile, HugeOrNegativeSizesInTheHeaderAreErrors) {
  constexpr std::array kSizeFields = {4, 8, 32, 36, 64, 68, 72, 84, 88};
  for (const std::string& bytes : Models()) {
    for (const int offset : kSizeFields) {
      for (const char* value : {"\xF0\xFF\xFF\x7F", "\xF0\xFF\xFF\xFF"}) {
        EXPECT_THROW(ParseFastTextModel(std::string(bytes).replace(offset, 4, value)), FormatError)
            << offset;
      }
    }
  }
}

TEST(WordVectors, ALineComesBackToFiveDigits) {
  std::string text;
  AppendVectorLine(text, "é", std::vector<float>{0.123456F, -1e-7F, 0});
  EXPECT_EQ(text, "é 0.12346 -1e-07 0 \n");
  std::vector<float> values(3);
  EXPECT_EQ(ParseVectorLine(text.substr(0, text.size() - 1), values), "é");
  EXPECT_THAT(values, testing::ElementsAre(0.12346F, -1e-7F, 0));
  EXPECT_THAT([&] { ParseVectorLine("a 1 2", values); }, ThrowsWith("has 2 numbers, not 3"));
  EXPECT_THAT([&] { ParseVectorLine("a 1 2 0,5", values); }, ThrowsWith("'0,5' is not a finite"));
}

}  // namespace
}  // namespace latent::formats
