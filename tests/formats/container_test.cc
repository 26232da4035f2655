#include "formats/container.h"

#include <gmock/gmock.h>

#include "formats/format_error.h"
#include "formats/text.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;

std::string Sample(uint32_t version = 1) {
  const std::vector<float> values = {1, 2, 3};
  const std::vector<Section> sections = {
      {"NAME", "hello"}, {"NONE", ""}, {"DATA", AsBytes(std::span(values))}};
  std::string bytes;
  WriteContainer(kTopicModel, version, sections, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

TEST(Container, SectionsComeBackAligned) {
  const std::string bytes = Sample();
  const Container container(bytes, kTopicModel, 1);
  EXPECT_EQ(container.Require("NAME"), "hello");
  EXPECT_EQ(container.Find("NONE"), "");
  EXPECT_EQ(container.Find("ELSE"), std::nullopt);
  EXPECT_EQ(container.RequireArray<float>("DATA", 3)[2], 3);
  EXPECT_EQ((container.Require("DATA").data() - bytes.data()) % 64, 0);
  EXPECT_THAT([&] { container.RequireArray<float>("DATA", 4); }, ThrowsWith("wrong size"));
}

TEST(Container, EveryChangedByteIsAnError) {
  const std::string bytes = Sample();
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 4;
    EXPECT_THROW(Container(changed, kTopicModel, 1), FormatError) << i;
  }
  EXPECT_THAT([&] { Container(bytes + "x", kTopicModel, 1); }, ThrowsWith("follow the end"));
}

TEST(Container, OtherKindsAndNewerVersionsAreNamed) {
  EXPECT_THAT([] { Container(Sample(), kChunkFile, 1); },
              ThrowsWith("this is a topic model, not a chunk file"));
  EXPECT_THAT([] { Container(Sample(2), kTopicModel, 1); }, ThrowsWith("needs a newer Latent"));
}

TEST(Checksum, IsTheStandardCrc32) {
  EXPECT_EQ(Checksum("123456789"), 0xCBF43926);
  EXPECT_EQ(Checksum("6789", Checksum({}, Checksum("12345"))), 0xCBF43926);
}

TEST(Quote, KeepsAMessageShortAndPrintable) {
  EXPECT_EQ(Quote("é\t\n"), R"('é\x09\x0a')");
  EXPECT_EQ(Quote("\xE9t\xE9"), R"('\xe9t\xe9')");
  EXPECT_EQ(Quote(std::string(39, 'a') + "中文"), "'" + std::string(39, 'a') + "...'");
}

}  // namespace
}  // namespace latent::formats
