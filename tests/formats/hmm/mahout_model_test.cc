#include "formats/hmm/mahout_model.h"

#include <gtest/gtest.h>

#include <string>

#include "formats/format_error.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;

std::string FromHex(std::string hex) {
  std::erase(hex, ' ');
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

// One model. The first two are what Mahout 0.9 and 0.13 write.
const std::string kFiles[] = {
    FromHex("00000003 00000002 00000002 0302 3ff0000000000000 0000000000000000"
            "                           0302 3fd0000000000000 3fe8000000000000"
            "00000003 00000002 00000002 0302 3fe0000000000000 3fe0000000000000"
            "                           0302 0000000000000000 3ff0000000000000"
            "0302 3ff0000000000000 0000000000000000"),
    FromHex("00000003 00000002 00000002 03 3ff0000000000000 0000000000000000"
            "                              3fd0000000000000 3fe8000000000000"
            "00000003 00000002 00000002 03 3fe0000000000000 3fe0000000000000"
            "                              0000000000000000 3ff0000000000000"
            "0302 3ff0000000000000 0000000000000000"),
    // The old layout in floats: sparse rows, unordered and in gaps; a name; labels.
    FromHex(
        "00000004 00000002 00000002 0a02 01 00 3f800000  0802 02 01 3f400000 00 3e800000"
        "         00000001 0001 61 00000000  00000000"
        "00000002 00000002 00000002 0a02 02 00 3f000000 01 3f000000  0e02 01 01 3f800000 0001 62"
        "0b02 3f800000 00000000"),
    // The new layout: sparse rows, all of them, and then numbered ones.
    FromHex("00000008 00000002 00000002 0a 01 00 3f800000  02 00 3e800000 01 3f400000"
            "00000000 00000002 00000002 08 00000002 00000001 01 01 3f800000"
            "                                       00000000 02 01 3f000000 00 3f000000"
            "0802 01 00 3f800000"),
};

TEST(MahoutModel, ReadsEveryLayout) {
  for (const std::string& bytes : kFiles) {
    EXPECT_TRUE(LooksLikeMahoutModel(bytes));
    const HmmParameters model = ParseMahoutModel(bytes);
    EXPECT_EQ(model.start, (Distribution{1, 0}));
    EXPECT_EQ(model.transition, (std::vector<Distribution>{{0.5, 0.5}, {0, 1}}));
    EXPECT_EQ(model.emission, (std::vector<Distribution>{{1, 0}, {0.25, 0.75}}));
    EXPECT_EQ(model.symbols.size(), 2);
  }
  EXPECT_FALSE(LooksLikeMahoutModel(FromHex("0000feff")));  // UTF-32 text.
}

TEST(MahoutModel, NoticesAnyAddition) {
  for (const std::string& bytes : kFiles) {
    EXPECT_THAT([&] { ParseMahoutModel(bytes + '\0'); }, ThrowsWith("bytes follow"));
  }
}

TEST(MahoutModel, RefusesWrongSizesAndProbabilities) {
  const auto parse = [](const char* hex) { return [=] { ParseMahoutModel(FromHex(hex)); }; };
  EXPECT_THAT(parse("00000000 000fffff 00000002 00 00000000"), ThrowsWith("truncated"));
  EXPECT_THAT(parse("00000008 00000001 00000000 00 00"), ThrowsWith("impossible size"));
  EXPECT_THAT(parse("00000008 00000001 00000002 08 01 02 3f800000"), ThrowsWith("out of range"));
  std::string halved = kFiles[1];
  halved[14] = '\xe0';
  EXPECT_THAT([&] { ParseMahoutModel(halved); }, ThrowsWith("sums to 0.5"));
}

}  // namespace
}  // namespace latent::formats
