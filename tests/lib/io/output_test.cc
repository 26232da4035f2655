#include "lib/io/output.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include "lib/io/input.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::io {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;

class Drafts : public test::Sandbox, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(Io, Drafts, testing::Bool());

TEST_P(Drafts, TheOldFileStaysUntilTheCommit) {
  Write("out", "old");
  {
    PendingFile abandoned(Path("out"), {.is_named = GetParam()});
    abandoned.descriptor().Write("never");
  }
  EXPECT_THAT(Files(), ElementsAre("out"));

  PendingFile first(Path("out"), {.is_named = GetParam()});
  PendingFile second(Path("out"), {.is_named = GetParam()});
  first.descriptor().Write("first");
  second.descriptor().Write("second");
  EXPECT_EQ(Read("out"), "old");
  PendingFile::Publish({&second});
  EXPECT_EQ(Read("out"), "second");
  PendingFile::Publish({&first});
  EXPECT_EQ(Read("out"), "first");
  EXPECT_THAT(Files(), ElementsAre("out"));
}

TEST_P(Drafts, ASignalHandlerCanRemoveThem) {
  const auto die_while_writing = [&] {
    const PendingFile file(Path("out"), {.is_named = GetParam()});
    RemoveTempPaths();
    _exit(7);
  };
  EXPECT_EXIT(die_while_writing(), testing::ExitedWithCode(7), "");
  EXPECT_THAT(Files(), testing::IsEmpty());
}

TEST_P(Drafts, LinksAndPermissionsSurvive) {
  Output("mkdir store; echo old > store/v1; chmod 640 store/v1; ln -s store/v1 current");
  PendingFile file(Path("current"), {.is_named = GetParam()});
  file.descriptor().Write("new\n");
  PendingFile::Publish({&file});
  EXPECT_EQ(Output("readlink current; stat -c %a store/v1; cat store/v1"), "store/v1\n640\nnew\n");
}

using Writing = test::Sandbox;

TEST_F(Writing, PiecesOfAnySizeArriveInOrder) {
  constexpr size_t kBlock = 256 << 10;
  std::string text;
  for (int i = 0; text.size() < 12 * kBlock; ++i) text += std::to_string(i) + ' ';
  io::Output output(Path("out"), context);
  std::string_view rest = text;
  for (const size_t size : {kBlock, kBlock - 1, size_t{0}, size_t{1}, size_t{7}, 2 * kBlock - 7,
                            kBlock + 1, 3 * kBlock, size_t{5}}) {
    output.Write(rest.substr(0, size));
    rest.remove_prefix(size);
    EXPECT_EQ(output.stored_bytes(), (text.size() - rest.size()) / kBlock * kBlock);
  }
  output.Write(rest);
  output.Commit();
  EXPECT_TRUE(Read("out") == text);
}

TEST_F(Writing, TheNameChoosesTheCompression) {
  std::string text;
  for (int i = 0; i < 200000; ++i) text += std::to_string(i * 7919) + "\n";
  for (const auto& [ending, program] :
       {std::pair{"gz", "gzip"}, {"bz2", "bzip2"}, {"zst", "zstd"}}) {
    if (!HasProgram(program)) GTEST_SKIP() << program << " is not installed";
    for (const std::string_view contents : {std::string_view(), std::string_view(text)}) {
      io::Output output(Path(fmt::format("out.{}", ending)), context);
      output.Write(contents.substr(0, contents.size() / 100));
      output.Write(contents.substr(contents.size() / 100));
      output.Commit();
      EXPECT_TRUE(Output(fmt::format("{} -dc out.{}", program, ending)) == contents) << ending;
    }
  }
}

using SlowWriting = test::Sandbox;

TEST_F(SlowWriting, OneWriteMayExceedTheLengthFieldsOfZlib) {
  constexpr size_t kSize = (size_t{1} << 32) + 5;
  void* zeros = mmap(nullptr, kSize, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(zeros, MAP_FAILED);
  io::Output output(Path("out.gz"), context);
  output.Write({static_cast<const char*>(zeros), kSize});
  output.Commit();
  munmap(zeros, kSize);
  EXPECT_EQ(Input(Path("out.gz"), context).Discard(2 * kSize), kSize);
}

TEST_F(Writing, FailuresNameTheFile) {
  EXPECT_THAT([&] { io::Output(Path("no/such"), context); },
              ThrowsWith("no/such: cannot create: No such"));
  EXPECT_THAT([&] { io::Output(Path(""), context); }, ThrowsWith("Is a directory"));
  io::Output full("/dev/full", context);
  full.Write("x");
  EXPECT_THAT([&] { full.Commit(); }, ThrowsWith("/dev/full: cannot write: No space left"));
}

TEST_F(Writing, AFileThatBypassesTheCacheIsWhole) {
  for (const size_t size : {0, 5, 16 << 20, (32 << 20) + 4097}) {
    std::string bytes(size, 'a');
    for (size_t i = 0; i < size; i += 4093) bytes[i] = static_cast<char>(i);
    io::Output output(Path("large"), context);
    output.BypassCache();
    output.Write(bytes.substr(0, size / 3));
    output.Write(bytes.substr(size / 3));
    output.Commit();
    EXPECT_TRUE(Read("large") == bytes) << size;
  }
}

}  // namespace
}  // namespace latent::io
