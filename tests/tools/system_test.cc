// The odd things that POSIX allows a parent, a file system or another process to do to a tool.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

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
    if (Shell(Strace() + "true").status != 0) GTEST_SKIP() << "needs strace";
  }
};

TEST_F(System, ReplacingTheModelDoesNotDisturbARun) {
  Train("other", "-epoch 1 -seed 9");
  Output("cp m.bin first.bin");
  for (const char* event : {"cp other.bin new; mv new m.bin", "rm m.bin", "touch m.bin",
                            "cp other.bin m.bin", ": > m.bin"}) {
    Output("cp first.bin m.bin");
    const test::Outcome outcome = PredictAround(event);
    EXPECT_TRUE(outcome.status == 0 && Read("out") == labels + labels) << event << "\n" << outcome;
  }
}

TEST_F(System, WithoutALeaseAnOverwrittenModelIsAnErrorAndGivesNoWrongAnswer) {
  Train("other", "-epoch 1 -seed 9");
  Output("cp m.bin first.bin");
  for (const char* event : {"cp other.bin m.bin", ": > m.bin"}) {
    Output("cp first.bin m.bin");
    // A file that is open for writing cannot be leased, just as another user's cannot.
    const test::Outcome outcome = PredictAround(event, "exec 4>> m.bin");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("while in use; replace such files with mv, not cp"));
    EXPECT_TRUE(Read("out") == labels) << event;
  }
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
  if (Shell("touch out; chown 12:34 out").status != 0) GTEST_SKIP() << "needs root";
  EXPECT_EQ(Output("ft-predict m.bin test.txt -o out; stat -c %u:%g out"), "12:34\n");
}

TEST_F(System, AJobMayRunUnderALockOnItsFolder) {
  Output("flock . lda-corpus train.txt -o c; test -s c.mm");
}

TEST_F(System, AnInputThatShrinksIsAnError) {
  // The pipe is full, and so the tool is waiting, when the file is emptied.
  EXPECT_THAT(Shell(R"(for i in {1..20}; do cat train.txt; done > big
      ft-predict m.bin big -j 1 -k 18 --prob | { read -r; : > big; wc -l; })")
                  .err,
              HasSubstr("big: the file shrank"));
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
