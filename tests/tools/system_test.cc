// The odd things that POSIX allows a parent, a file system or another process to do to a tool.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "tests/support/fasttext_sandbox.h"
#include "tests/support/system_calls.h"

namespace latent {
namespace {

using test::Strace;
using testing::HasSubstr;

const std::string kHmm = test::SourcePath("docs/examples/health.json");

class System : public test::FastTextSandbox {
 protected:
  System() {
    Train("m", "-epoch 2");
    labels = Output("ft-predict m.bin test.txt --prob");
  }

  // Runs ft-predict on test.txt twice over, and `event` once the first answers have come.
  test::Outcome PredictAround(const std::string& event, const std::string& before = "") const {
    return Shell(fmt::format(R"(rm -f feed; mkfifo feed; : > out; {}
        ft-predict m.bin --prob < feed > out & exec 3> feed; cat test.txt >&3
        until (($(wc -l < out) == 400)) || ! kill -0 $!; do sleep 0.01; done
        {}; cat test.txt >&3; exec 3>&-; wait $!)",
                             before, event));
  }

  std::string labels;
};

class TracedSystem : public System {
  void SetUp() override {
    if (!HasProgram("strace")) GTEST_SKIP() << "needs strace";
    if (Shell(Strace() + "true").status != 0) GTEST_SKIP() << "may not trace a process";
  }
};

TEST_F(System, ReplacingTheModelDoesNotDisturbARun) {
  Train("other", "-epoch 1 -seed 9");
  Output("cp m.bin first.bin");
  for (const char* event : {"cp other.bin new; mv new m.bin", "rm m.bin", "touch m.bin",
                            "chmod 600 m.bin", "cp first.bin m.bin"}) {
    Output("cp first.bin m.bin");
    const test::Outcome outcome = PredictAround(event);
    EXPECT_TRUE(outcome.status == 0 && Read("out") == labels + labels) << event << "\n" << outcome;
  }
}

TEST_F(System, AnOverwrittenModelIsAnErrorAndGivesNoWrongAnswer) {
  Train("other", "-epoch 1 -seed 9");
  Output("cp m.bin first.bin");
  for (const char* event :
       {"cp other.bin m.bin", ": > m.bin", "touch -r m.bin other.bin; cp -p other.bin m.bin"}) {
    Output("cp first.bin m.bin");
    const test::Outcome outcome = PredictAround(event);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("while in use; replace such files with mv, not cp"));
    EXPECT_TRUE(Read("out") == labels) << event;
  }
}

TEST_F(System, AWriterOfTheModelIsNeverHeldUp) {
  EXPECT_EQ(PredictAround("kill -STOP $!; timeout 5 sh -c ': >> m.bin'; status=$?; kill -CONT $!; "
                          "test $status = 0 || exit 9")
                .status,
            0);
}

TEST_F(System, ALargeModelMayBeTouchedOnceItsChecksumIsKnown) {
  Train("m", "-epoch 1 -dim 50 -wordNgrams 2 -bucket 200000");
  ASSERT_GT(std::filesystem::file_size(Path("m.bin")), 32 << 20);
  const test::Outcome outcome = PredictAround(R"(
      while grep -qs checksum /proc/$!/task/*/comm; do sleep 0.01; done; touch m.bin)");
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(System, IgnoredSignalsStayIgnored) {
  EXPECT_EQ(PredictAround("kill -HUP $!", "trap '' HUP").status, 0);
  EXPECT_TRUE(Read("out") == labels + labels);
}

TEST_F(System, ASignalEndsTheFirstProcessOfAContainerAndRemovesNewFolders) {
  const std::string container = "unshare --map-root-user --pid --fork --kill-child ";
  if (Shell(container + "true").status != 0) GTEST_SKIP() << "may not make a namespace";
  EXPECT_EQ(Output("mkfifo feed; " + container + R"(ft-predict m.bin feed --split-by-label a/b &
      exec 3> feed; test -d a/b; kill $(pgrep -P $!); wait $! || echo $?; test ! -e a)"),
            "143\n");
}

TEST_F(System, NonBlockingPipesAreWaitedFor) {
  const std::string many = "for i in {1..20}; do cat test.txt; done";
  EXPECT_EQ(Output("{ sleep 0.1; " + many + R"(; } |
      { dd iflag=nonblock oflag=nonblock count=0 status=none; ft-predict m.bin --prob; } |
      { sleep 0.3; cksum; })"),
            Output(many + " | ft-predict m.bin --prob | cksum"));
  // The pipe is full when the message comes.
  EXPECT_THAT(Shell(R"({ dd if=/dev/zero oflag=nonblock 2>/dev/null; ft-predict absent 2>&1; } |
                       { sleep 0.3; tr -d '\0'; })")
                  .out,
              HasSubstr("absent: cannot open"));
}

TEST_F(System, ClosedStandardStreamsAreNeverTakenForOurFiles) {
  Output("ft-predict m.bin test.txt --prob -v -o out <&- >&- 2>&-");
  EXPECT_TRUE(Read("out") == labels);
  EXPECT_TRUE(Fails("ft-predict m.bin <&-", "stdin: cannot read"));
  EXPECT_TRUE(Fails("ft-predict m.bin test.txt -o /dev/stdout >&-", "/dev/stdout: cannot write"));
  // Descriptor 3 is then the draft of the first output.
  EXPECT_TRUE(Fails("hmm-sample '" + kHmm + "' -o new --true-states /dev/fd/3 3>&-",
                    "/dev/fd/3: cannot write"));
}

TEST_F(System, ANamedDescriptorKeepsItsPosition) {
  EXPECT_TRUE(Output("ft-predict m.bin test.txt --prob -o /dev/stdout; echo end") ==
              labels + "end\n");
}

TEST_F(System, AnyLegalNameWorksAndALongerOneFailsAtOnce) {
  const std::string longest(pathconf(Path("").c_str(), _PC_NAME_MAX), 'x');
  Output("ft-predict m.bin test.txt --prob -o " + longest);
  EXPECT_TRUE(Read(longest) == labels);
  EXPECT_TRUE(Fails("lda-corpus absent -o " + longest.substr(5),
                    "_wordids.txt: cannot create: File name too long"));
}

TEST_F(System, AReplacedFileKeepsItsOwner) {
  if (Shell("touch out; chown 12:34 out").status != 0) GTEST_SKIP() << "may not give a file away";
  EXPECT_EQ(Output("ft-predict m.bin test.txt -o out; stat -c %u:%g out"), "12:34\n");
}

TEST_F(System, AJobMayRunUnderALockOnItsFolder) {
  Output("flock . lda-corpus train.txt -o c; test -s c.mm");
}

TEST_F(System, AnInputThatChangesIsAnErrorEvenIfErrorsAreSkipped) {
  // The pipe is full, and so the tool is waiting, when the file changes.
  for (const std::string event : {": > big", "tac copy > big", "echo more >> big"}) {
    const test::Outcome outcome = Shell(R"(for i in {1..20}; do cat train.txt; done | tee copy > big
        ft-predict m.bin big -j 1 -k 18 --prob --on-error skip | { read -r; )" +
                                        event + "; wc -l; }");
    EXPECT_EQ(outcome.status, 1) << event;
    EXPECT_THAT(outcome.err, HasSubstr("big: was changed while in use")) << event;
  }
}

TEST_F(System, AReplacedFileKeepsItsAccessList) {
  if (Shell("touch out; chmod 600 out; setfacl -m u:12:rw out").status != 0)
    GTEST_SKIP() << "may not set an access list";
  const std::string before = Output("getfacl -c out");
  EXPECT_EQ(Output("ft-predict m.bin test.txt -o out; getfacl -c out"), before);
  EXPECT_EQ(Output("touch plain; chmod 640 plain; setfacl -d -m u:12:rw .; ft-predict m.bin "
                   "test.txt -o plain; getfacl -c plain"),
            "user::rw-\ngroup::r--\nother::---\n\n");
}

TEST_F(System, AMountedFileIsRefusedBeforeAnyInputIsRead) {
  Output("touch a b; mkfifo feed");
  if (Shell(fmt::format("{} mount --bind a b", test::kPrivateMounts)).status != 0)
    GTEST_SKIP() << "may not mount a file";
  EXPECT_TRUE(
      Fails(fmt::format("{} sh -c 'mount --bind a b; timeout 20 ft-predict m.bin feed -o b'",
                        test::kPrivateMounts),
            "b: is a mounted file"));
}

TEST_F(System, StandardOutputIsNotAlsoANamedOutput) {
  Write("all", "");
  EXPECT_TRUE(Fails("ft-predict m.bin test.txt --keep l0 --rejects all >all",
                    "is named for two outputs", 2));
  EXPECT_TRUE(
      Fails("hmm-sample '" + kHmm + "' --true-states all >all", "is named for two outputs", 2));
}

TEST_F(System, ADeletedWorkingFolderOrAClosedStandardErrorDoesNoHarm) {
  EXPECT_TRUE(Output("here=$PWD; mkdir gone; cd gone; rmdir ../gone; ft-predict $here/m.bin "
                     "$here/test.txt --prob") == labels);
  Output("exec 2> >(:); wait $!; ft-predict m.bin test.txt --prob -v -o out");
  EXPECT_TRUE(Read("out") == labels);
}

TEST_F(System, NoMessageCanControlTheTerminal) {
  EXPECT_TRUE(Fails(R"(ft-predict m.bin $'no\e[2J\n')", R"(no\x1b[2J\x0a: cannot open)"));
}

TEST_F(System, ACoProcessWhoseLinesEndInCarriageReturnsIsAnswered) {
  EXPECT_EQ(Output(R"(coproc ft-predict m.bin
      for i in 1 2; do printf 'a b\r' >&"${COPROC[1]}"; read -r -t 20 <&"${COPROC[0]}" && echo $i; done)"),
            "1\n2\n");
}

TEST_F(System, AFullTemporaryFolderIsNamed) {
  Output("mkdir small; yes cold | head -2000000 | tr '\\n' ' ' > long || true");
  if (Shell(fmt::format("{} mount -t tmpfs none small", test::kPrivateMounts)).status != 0) {
    GTEST_SKIP() << "may not mount a small disk";
  }
  EXPECT_TRUE(Fails(fmt::format(R"({} bash -c 'mount -t tmpfs -o size=4k none small
      TMPDIR=small hmm-viterbi "$0" long --posterior --max-memory 48M -j 1 -o out; status=$?
      ls -A small >&2; exit $status' '{}')",
                                test::kPrivateMounts, kHmm),
                    "temporary file in small: cannot write: No space left"));
}

TEST_F(TracedSystem, InterruptedCallsAreRepeated) {
  for (const std::string error : {"EINTR", "EAGAIN"}) {
    Output(Strace("-P $PWD/test.txt -P $PWD/out -e inject=read,write:when=1+2:error=" + error) +
           "ft-predict m.bin test.txt --prob -j 1 > out; grep -q 'write.*INJECTED' ../trace");
    EXPECT_TRUE(Read("out") == labels) << error;
  }
}

TEST_F(TracedSystem, ErrorsOfReadAndCloseAreReported) {
  Write("out", "");
  EXPECT_TRUE(Fails(Strace("-P $PWD/test.txt -e inject=read:error=EIO:when=2") +
                        "ft-predict m.bin test.txt -j 1 -o new",
                    "test.txt: cannot read: Input/output error"));
  EXPECT_TRUE(
      Fails(Strace("-P $PWD/out -e inject=close:error=EIO") + "ft-predict m.bin test.txt > out",
            "stdout: cannot write: Input/output error"));
}

TEST_F(TracedSystem, FilesAreSyncedBeforeTheRenamesAndTheFolderAfter) {
  EXPECT_EQ(Output(Strace("-e 'trace=/^(fsync|rename.*)$'") +
                   "lda-corpus train.txt -o c; cut -c 1 ../trace | tr -d '\\n'"),
            "fffrrrf");
}

TEST_F(TracedSystem, ARefusedThreadIsAnError) {
  EXPECT_TRUE(Fails(
      Strace("-e inject=/^clone:error=EAGAIN:when=5+") + "ft-predict m.bin test.txt -j 9 -o out",
      "cannot start 9 threads"));
}

}  // namespace
}  // namespace latent
