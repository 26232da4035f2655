#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "lib/io/bzip2_blocks.h"
#include "lib/io/decompress.h"
#include "lib/io/input.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::io {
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
  for (auto mark = FindBzip2Mark(bytes, 0); mark; mark = FindBzip2Mark(bytes, mark->bit + 1))
    ++marks;
  return marks;
}

class ParallelBzip2Test : public test::Sandbox {
 protected:
  void SetUp() override {
    if (!HasProgram("bzip2")) GTEST_SKIP() << "bzip2 is not installed";
  }
  void TearDown() override { SetDecodingThreads(1); }

  std::string Pack(const std::string& contents, const std::string& program = "bzip2 -1") const {
    Write("plain", contents);
    return Output(program + " <plain");
  }
  std::string Unpack(const std::string& archive, int threads = 3) const {
    SetDecodingThreads(threads);
    return Input(Write("archive", archive)).ReadAll();
  }
};

TEST(Bzip2BlocksTest, FindsAMarkAtEveryBit) {
  for (size_t shift = 0; shift < 8; ++shift) {
    std::string bytes = "xy";
    for (int byte = 6; byte >= 0; --byte)
      bytes += static_cast<char>(0x17724538509000 >> shift >> 8 * byte);
    EXPECT_EQ(FindBzip2Mark(bytes, 3), (Bzip2Mark{16 + shift, true}));
    EXPECT_EQ(FindBzip2Mark(bytes, 17 + shift), std::nullopt);
    EXPECT_EQ(FindBzip2Mark(bytes.substr(0, 7), 0), std::nullopt);
  }
}

TEST_F(ParallelBzip2Test, JoinsBlocksStreamsPaddingAndOtherFormats) {
  const std::string big = RandomText(1'500'000) + std::string(6'000'000, 'z');
  const std::string archive = Pack(big) + Pack("") + Pack("a") + std::string(3, '\0') + Pack("b") +
                              Pack("c", "gzip") + Pack("d");
  for (const int threads : {2, 64}) EXPECT_TRUE(Unpack(archive, threads) == big + "abcd");
}

TEST_F(ParallelBzip2Test, ABlockMayHoldRunsOfEveryLength) {
  std::string text;
  for (size_t i = 0; text.size() < 3'000'000; ++i) text.append(1 + i % 300, "ab\n"[i % 3]);
  EXPECT_TRUE(Unpack(Pack(text)) == text);
}

TEST_F(ParallelBzip2Test, MarksInsideABlockAreNoBoundaries) {
  for (const uint64_t mark : {0x314159265359, 0x177245385090}) {
    const std::string text = RandomText(250'000, AlphabetThatSpells(mark));
    const std::string archive = Pack(text);
    ASSERT_EQ(CountMarks(archive), 3 + 3 + 1);
    EXPECT_TRUE(Unpack(archive + archive) == text + text);
  }
}

TEST_F(ParallelBzip2Test, TruncationDamageAndTrailingBytesAreErrors) {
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

TEST_F(ParallelBzip2Test, AStreamOnAPipeIsAnsweredBeforeTheNextArrives) {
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
}  // namespace latent::io
