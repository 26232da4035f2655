#include "lib/io/input.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "lib/data/line_reader.h"
#include "lib/io/codec.h"
#include "lib/io/mapped_file.h"
#include "lib/io/spool.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::io {
namespace {

using namespace std::string_literals;
using test::ThrowsWith;

std::string RandomLines(size_t bytes) {
  std::mt19937 random(1);
  std::string text;
  while (text.size() < bytes) text += std::string(random() % 300, 'a' + random() % 26) + "\n";
  return text;
}

class Reading : public test::Sandbox {
 protected:
  std::string Bytes(const std::string& name) const { return Input(Path(name), context).ReadAll(); }

  std::string Text(const std::string& contents) const {
    Input input(Write("text", contents), context);
    input.DecodeAsText();
    return input.ReadAll();
  }
};

class Archives : public Reading, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    if (!HasProgram(GetParam())) GTEST_SKIP() << GetParam() << " is not installed";
  }
  std::string Pack(const std::string& contents) const {
    Write("plain", contents);
    return Output(fmt::format("{} < plain", GetParam()));
  }
};
INSTANTIATE_TEST_SUITE_P(Io, Archives, testing::Values("gzip", "bzip2", "zstd"));

TEST_P(Archives, StreamsInARowAreJoinedAndZeroPaddingIsIgnored) {
  const std::string big = RandomLines(1 << 20);
  Write("any.name", Pack(big) + Pack("") + Pack("end") + std::string(100000, '\0'));
  EXPECT_EQ(Bytes("any.name"), big + "end");
}

TEST_P(Archives, CompressedTwiceStillReads) {
  Write("twice", Pack(Pack("hello\n")));
  EXPECT_EQ(Bytes("twice"), "hello\n");
}

TEST_P(Archives, EveryTruncationIsAnError) {
  const std::string archive = Pack(RandomLines(2000));
  for (size_t length = 4; length < archive.size(); ++length) {
    Write("cut", archive.substr(0, length));
    EXPECT_THAT([&] { Bytes("cut"); }, ThrowsWith<IoError>("cut: truncated")) << length;
  }
}

TEST_P(Archives, DamageAndTrailingBytesAreErrors) {
  std::string archive = Pack(RandomLines(20000));
  Write("trailing", archive + "\0\0x"s);
  EXPECT_THAT([&] { Bytes("trailing"); }, ThrowsWith("stray bytes follow"));
  archive[archive.size() - 3] ^= 0x10;
  Write("damaged", archive);
  EXPECT_THAT([&] { Bytes("damaged"); }, ThrowsWith("corrupt"));
}

TEST_F(Reading, TextThatLooksLikeAnArchiveIsText) {
  for (const char* text : {"BZh9 is a word\n", "P*M is too\n", "(", ""}) {
    Write("text", text);
    EXPECT_EQ(Bytes("text"), text);
  }
}

TEST_F(Reading, SkippableZstdFramesAreSkipped) {
  if (!HasProgram("zstd")) GTEST_SKIP() << "zstd is not installed";
  Write("framed", "\x50\x2A\x4D\x18\x02\0\0\0hi"s + Output("echo text | zstd"));
  EXPECT_EQ(Bytes("framed"), "text\n");
}

TEST_F(Reading, EveryWayOfSavingTextGivesUtf8) {
  std::string clean;
  for (int i = 0; i < 30000; ++i) clean += "é 中 😀\n";
  Write("clean", clean);
  for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
    const std::string saved = Output(
        fmt::format(R"({{ printf '\xEF\xBB\xBF'; cat clean; }} | iconv -f UTF-8 -t {})", encoding));
    EXPECT_TRUE(Text(saved) == clean) << encoding;
  }
  EXPECT_THAT(
      [&] {
        Text(
            "\xFF\xFE"
            "a\0b"s);
      },
      ThrowsWith("ends inside a UTF-16LE character"));
  EXPECT_THAT(
      [&] {
        Text(
            "\xFF\xFE\x00\xDC"
            "a\0"s);
      },
      ThrowsWith("is not valid UTF-16LE"));
}

TEST_F(Reading, TheFirstLineEndDecidesWhetherCarriageReturnsEndLines) {
  EXPECT_EQ(Text("a\rb\r\rc"), "a\nb\n\nc");
  EXPECT_EQ(Text("a\r\nb\rc\n"), "a\r\nb\rc\n");
  EXPECT_THAT([&] { Text("a\rb\r\nc\n"); }, ThrowsWith("ends in CR and a later one in LF"));
  const std::string long_line(1 << 20, 'x');
  EXPECT_TRUE(Text(long_line + "\r\nb\rc\n") == long_line + "\r\nb\rc\n");
}

TEST_F(Reading, MissingFilesAndDirectoriesAreNamed) {
  EXPECT_THAT([&] { Bytes("absent"); }, ThrowsWith("absent: cannot open: No such file"));
  EXPECT_THAT([&] { Bytes("."); }, ThrowsWith("is a directory"));
}

TEST_F(Reading, AMappingSurvivesReplacement) {
  context.owns_process = true;
  Input input(Write("model", "old contents"), context);
  const MappedFile file(input);
  Output("echo new > draft; mv draft model");
  EXPECT_EQ(file.bytes(), "old contents");
  EXPECT_THAT(Output(fmt::format("cat /proc/{}/maps", getpid())),
              testing::HasSubstr(Path("model")));
}

TEST_F(Reading, BlocksHoldWholeLinesAndKnowWhereTheyBegin) {
  const std::string first = RandomLines(20000);
  for (const size_t block_bytes : {1, 100, 4096, 1 << 20}) {
    data::LineReader reader({Write("a", first + "x\ny")}, context, block_bytes);
    std::string text;
    for (data::LineBlock block; reader.Next(block); text += block.text) {
      EXPECT_EQ(block.lines_read_before, std::count(text.begin(), text.end(), '\n'));
      EXPECT_TRUE(block.text.ends_with('\n'));
    }
    EXPECT_TRUE(text == first + "x\ny\n");
  }
}

TEST_F(Reading, BlocksEndAtTheSameLinesHoweverTheBytesArrive) {
  Write("plain", RandomLines(300'000) + std::string(70'000, 'x') + '\n' + RandomLines(300'000));
  Output("split -b 7001 --filter gzip plain >packed");
  const auto block_sizes = [&](const std::string& name) {
    data::LineReader reader({Path(name)}, context, 50'000);
    std::vector<size_t> sizes;
    for (data::LineBlock block; reader.Next(block);) sizes.push_back(block.text.size());
    return sizes;
  };
  EXPECT_THAT(block_sizes("plain"), testing::Contains(70'001));
  EXPECT_EQ(block_sizes("packed"), block_sizes("plain"));
}

TEST(Gzip, AHeaderWithEveryFieldMayArriveInParts) {
  const std::string packed = Compress(Compression::kGzip, "some text");
  std::string header = packed.substr(0, 10) + "\2\0xyname\0comment\0"s;
  header[3] = 0x1C;
  const std::string whole = header + packed.substr(10) + "next";
  for (size_t step = 1; step <= whole.size(); ++step) {
    const std::unique_ptr<Codec> codec = MakeDecompressor(Compression::kGzip);
    std::string text(20, '\0');
    std::span<char> room = text;
    size_t used = 0;
    for (bool ended = false; !ended;) {
      std::string_view part = std::string_view(whole).substr(used, step);
      ASSERT_FALSE(part.empty()) << step;
      ended = codec->Step(part, room, false);
      used = part.data() - whole.data();
    }
    EXPECT_EQ(text.substr(0, text.size() - room.size()), "some text") << step;
    EXPECT_EQ(whole.substr(used), "next") << step;
  }
}

TEST(Gzip, ABadDistanceIsAnErrorThatStaysInsideTheInput) {
  constexpr char kPacked[] =
      "\x1F\x8B\x08\0\0\0\0\0\0\x03\xCB\xCB\x2F\xCA\x4D\xCC\x51\x48\xCE\xCF\x49\x51\x48\xC9\xAC\xAA"
      "\xAA\xE4\xCA\x83\x24\x92\0\x8A\x56\x2E\0\x79\x81\xC6\x91\x5B\0\0\0";
  std::string_view in(kPacked, sizeof kPacked - 1);
  std::string unpacked(35, '\0');
  const std::unique_ptr<Codec> codec = MakeDecompressor(Compression::kGzip);
  const auto unpack = [&] {
    for (std::span<char> out = unpacked; !codec->Step(in, out, false);) out = unpacked;
  };
  EXPECT_THAT(unpack, ThrowsWith("invalid code"));
  EXPECT_LT(in.size(), sizeof kPacked);
}

TEST_F(Reading, ReservedFlagsOfGzipAreRefused) {
  std::string packed = Compress(Compression::kGzip, "some text");
  packed[3] = 0x20;
  Write("flags", packed);
  EXPECT_THAT([&] { Bytes("flags"); }, ThrowsWith("corrupt gzip data: invalid header"));
}

TEST_F(Reading, ASpoolReadsAcrossMemoryAndDiskAndLeavesNoFile) {
  const std::string text = RandomLines(5000);
  Spool spool(1234, Path(""));
  for (size_t start = 0; start < text.size(); start += 700) spool.Append(text.substr(start, 700));
  ASSERT_EQ(spool.size(), text.size());
  for (size_t start = 0; start + 500 <= text.size(); start += 123) {
    std::string piece(500, ' ');
    spool.ReadAt(start, piece);
    EXPECT_EQ(piece, text.substr(start, 500));
  }
  EXPECT_THAT(Files(), testing::IsEmpty());
}

}  // namespace
}  // namespace latent::io
