#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "lib/io/bzip2/block.h"
#include "lib/io/bzip2/marks.h"
#include "lib/io/bzip2/runs.h"
#include "lib/io/decompress.h"
#include "lib/io/input.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::io::bzip2 {
namespace {

using test::ThrowsWith;

// No byte follows itself, so bzip2 adds no run lengths to the alphabet.
std::string RandomText(size_t size, std::string_view alphabet = "abcdefgh \n") {
  std::mt19937 random(1);
  std::string text(size, ' ');
  size_t at = 0;
  for (char& c : text) c = alphabet[(at += 1 + random() % (alphabet.size() - 1)) % alphabet.size()];
  return text;
}

// Low bytes are far likelier than high ones, so that some Huffman codes are long.
std::string RandomRuns(size_t size, size_t longest_run, size_t bytes) {
  std::mt19937 random(2);
  std::string text;
  while (text.size() < size) {
    const size_t byte = (random() % bytes) >> std::min<size_t>(random() % 64, 7);
    text.append(1 + random() % longest_run, static_cast<char>(byte));
  }
  return text;
}

std::string Expand(std::string_view text, size_t buffer_size) {
  std::string contents;
  std::string buffer(buffer_size, ' ');
  for (RunExpander expander(text); !expander.is_read();)
    contents.append(buffer, 0, expander.Read(buffer));
  return contents;
}

// A block lists the bytes that it uses as a bitmap, so these spell the mark inside every block.
std::string AlphabetThatSpells(uint64_t mark) {
  std::string alphabet;
  for (int bit = 0; bit < 48; ++bit) {
    if ((mark >> (47 - bit) & 1) != 0) alphabet += static_cast<char>(64 + bit);
  }
  return alphabet;
}

size_t CountMarks(std::string_view bytes) {
  size_t marks = 0;
  for (auto mark = FindMark(bytes, 0); mark; mark = FindMark(bytes, mark->bit + 1)) ++marks;
  return marks;
}

class Bzip2Test : public test::Sandbox {
 protected:
  void SetUp() override {
    if (!HasProgram("bzip2")) GTEST_SKIP() << "bzip2 is not installed";
  }

  std::string Pack(const std::string& contents, const std::string& program = "bzip2 -1") const {
    Write("plain", contents);
    return Output(program + " <plain");
  }
  std::string Unpack(const std::string& archive, int threads = 3) const {
    context.threads = threads;
    return Input(Write("archive", archive), context).ReadAll();
  }
};

TEST(Bzip2MarksTest, FindsAMarkAtEveryBit) {
  for (size_t shift = 0; shift < 8; ++shift) {
    std::string bytes = "xy";
    for (int byte = 6; byte >= 0; --byte)
      bytes += static_cast<char>(0x17724538509000 >> shift >> 8 * byte);
    EXPECT_EQ(FindMark(bytes, 3), (Mark{16 + shift, true}));
    EXPECT_EQ(FindMark(bytes, 17 + shift), std::nullopt);
    EXPECT_EQ(FindMark(bytes.substr(0, 7), 0), std::nullopt);
  }
}

TEST(Bzip2RunsTest, CollapsingAndExpandingAreInversesAtAnyBufferSize) {
  const std::string contents = RandomRuns(20'000, 600, 256);
  std::string text;
  RunCollapser collapser(text);
  for (size_t i = 0; i < contents.size(); i += 7) collapser.Append(contents.substr(i, 7));
  EXPECT_LT(text.size(), contents.size() / 10);
  for (const size_t buffer_size : {1, 5, 4096}) EXPECT_EQ(Expand(text, buffer_size), contents);
}

// libbz2 would hide a mistake, by taking over whenever a checksum is wrong.
TEST_F(Bzip2Test, OurOwnDecoderTakesWhatBzip2Writes) {
  std::string periodic;
  while (periodic.size() < 30'000) periodic += "abc";
  BlockDecoder decoder;
  for (const std::string& contents :
       {RandomText(880'000), std::string("x"), std::string("aaaa"), periodic, RandomText(4096),
        std::string(3'000'000, '\0'), RandomRuns(200'000, 1, 256), RandomRuns(200'000, 9, 40)}) {
    const std::string archive = Pack(contents, "bzip2 -9");
    const size_t end_bit = FindMark(archive, kHeaderBits + 1).value().bit;
    std::string text;
    ASSERT_TRUE(decoder.DecodeWithoutLibrary(archive, kHeaderBits, end_bit, text))
        << contents.size();
    EXPECT_TRUE(Expand(text, 1000) == contents) << contents.size();
  }
}

TEST_F(Bzip2Test, ARandomisedBlockIsLeftToTheLibrary) {
  const std::string contents = RandomRuns(300, 6, 5);  // Randomising spares a block this short.
  std::string archive = Pack(contents);
  archive[(kHeaderBits + kMarkBits + kChecksumBits) / 8] |= '\x80';
  std::string text;
  const size_t end_bit = FindMark(archive, kHeaderBits + 1).value().bit;
  EXPECT_FALSE(BlockDecoder().DecodeWithoutLibrary(archive, kHeaderBits, end_bit, text));
  EXPECT_EQ(Unpack(archive), contents);
}

TEST_F(Bzip2Test, JoinsBlocksStreamsPaddingAndOtherFormats) {
  const std::string big = RandomText(1'500'000) + std::string(6'000'000, 'z');
  const std::string archive = Pack(big) + Pack("") + Pack("a") + std::string(3, '\0') + Pack("b") +
                              Pack("c", "gzip") + Pack("d");
  for (const int threads : {1, 2, 64}) EXPECT_TRUE(Unpack(archive, threads) == big + "abcd");
}

TEST_F(Bzip2Test, ABlockMayHoldRunsOfEveryLength) {
  std::string text;
  for (size_t i = 0; text.size() < 3'000'000; ++i) text.append(1 + i % 300, "ab\n"[i % 3]);
  EXPECT_TRUE(Unpack(Pack(text)) == text);
}

TEST_F(Bzip2Test, MarksInsideABlockAreNoBoundaries) {
  for (const uint64_t mark : {0x314159265359, 0x177245385090}) {
    const std::string text = RandomText(250'000, AlphabetThatSpells(mark));
    const std::string archive = Pack(text);
    ASSERT_EQ(CountMarks(archive), 3 + 3 + 1);
    EXPECT_TRUE(Unpack(archive + archive) == text + text);
  }
}

TEST_F(Bzip2Test, TruncationDamageAndTrailingBytesAreErrors) {
  const std::string text = RandomText(300);
  const std::string archive = Pack(text);
  for (size_t length = 4; length < archive.size(); ++length) {
    EXPECT_THAT([&] { Unpack(archive + archive.substr(0, length)); }, ThrowsWith("truncated"))
        << length;
    if (length == 14) continue;  // Its first bit asks for a scrambling that spares short blocks.
    std::string damaged = archive + archive;
    damaged[archive.size() + length] ^= '\x80';
    EXPECT_THROW(Unpack(damaged), IoError) << length;
  }
  EXPECT_THAT([&] { Unpack(archive + "x"); }, ThrowsWith("stray bytes follow"));
  std::string blocks = Pack(RandomText(450'000));
  blocks[blocks.size() / 2] ^= 1;
  EXPECT_THAT([&] { Unpack(blocks); }, ThrowsWith("corrupt"));
}

TEST_F(Bzip2Test, AStreamOnAPipeIsAnsweredBeforeTheNextArrives) {
  EXPECT_EQ(Output(R"(lda-train )" + test::SourcePath("docs/examples/hobbies.mm") + " --vocab " +
                   test::SourcePath("docs/examples/hobbies_wordids.txt") + R"( --topics 2 -o m
                      coproc lda-infer m -j 3
                      for line in goal flour; do
                        bzip2 <<<$line >&"${COPROC[1]}"
                        read -r -t 60 id rest <&"${COPROC[0]}"
                        echo "$id"
                      done)"),
            "1\n2\n");
}

}  // namespace
}  // namespace latent::io::bzip2
