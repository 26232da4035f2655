// What every command does. ft-predict stands in for the filters, since the code is shared.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

using EveryTool = test::Sandbox;

TEST_F(EveryTool, HasHelpWithAnExampleAVersionAndUsageErrors) {
  for (const auto& entry : std::filesystem::directory_iterator(test::SourcePath("tools"))) {
    std::string tool = entry.path().stem();
    std::replace(tool.begin(), tool.end(), '_', '-');
    if (tool == "lda-train-mpi") continue;  // It may not be built, and is tested under mpirun.
    EXPECT_THAT(Output(tool + " --help"), testing::ContainsRegex("Example:\n.*" + tool));
    EXPECT_THAT(Output(tool + " --version"), testing::StartsWith(tool + " (Latent) "));
    EXPECT_TRUE(Fails(tool + " --no-such-flag", tool + ": unknown flag '--no-such-flag'", 2));
  }
}

class Conventions : public test::FastTextSandbox {
 protected:
  Conventions() { Train("m", ""); }
};

TEST_F(Conventions, AFilterAnswersEachLineAsItArrives) {
  const std::string expected = Output("printf 'b\\nméni\\n' | ft-predict m.bin");
  for (const int threads : {1, 3}) {
    EXPECT_EQ(Output(fmt::format(R"(coproc ft-predict m.bin -j {}
                                    for line in b méni; do
                                      echo "$line" >&"${{COPROC[1]}}"
                                      read -r -t 60 answer <&"${{COPROC[0]}}"
                                      echo "$answer"
                                    done)",
                                 threads)),
              expected);
  }
}

TEST_F(Conventions, AClosedPipeEndsItQuietly) {
  for (const char* disposition : {"--default-signal=PIPE", "--ignore-signal=PIPE"}) {
    const test::Outcome outcome =
        Shell(fmt::format("yes ba 2>/dev/null | env {} ft-predict m.bin | head -1 >/dev/null; echo "
                          "${{PIPESTATUS[1]}}",
                          disposition));
    EXPECT_EQ(outcome.out + outcome.err, "141\n") << disposition;
  }
}

TEST_F(Conventions, ASignalLeavesThePreviousOutputAndNoLitter) {
  Write("out", "previous");
  Output("mkfifo feed");
  const std::vector<std::string> before = Files();
  for (const char* signal : {"INT", "TERM", "KILL"}) {
    // More is written than a FIFO holds, so the tool is at work when the signal comes.
    const test::Outcome outcome =
        Shell(fmt::format(R"(env --default-signal ft-predict m.bin feed -o out &
                                                       exec 3> feed
                                                       head -c 3000000 < <(yes ba) >&3
                                                       kill -{} $!; wait $!; kill -l $?)",
                          signal));
    EXPECT_EQ(outcome.out, fmt::format("{}\n", signal));
    EXPECT_EQ(Read("out"), "previous");
    EXPECT_EQ(Files(), before);
  }
}

TEST_F(Conventions, FailedWritesAreErrors) {
  EXPECT_TRUE(
      Fails("ft-predict m.bin test.txt > /dev/full", "stdout: cannot write: No space left"));
  EXPECT_TRUE(Fails("ft-predict m.bin test.txt >&-", "stdout: cannot write"));
  EXPECT_TRUE(Fails("ulimit -f 1; ft-predict m.bin test.txt -o out", "out: cannot write"));
}

TEST_F(Conventions, ABadInputLateInTheListLeavesNoOutput) {
  Output("gzip < train.txt > whole.gz; head -c 9000 whole.gz > cut.gz");
  EXPECT_TRUE(Fails("ft-predict m.bin test.txt cut.gz -o out", "cut.gz: truncated"));
  EXPECT_TRUE(Fails("ft-predict m.bin test.txt absent -o out", "absent: cannot open"));
}

TEST_F(Conventions, AnInputIsNeverOverwritten) {
  Output("ln -s test.txt link");
  for (const char* script :
       {"ft-predict m.bin test.txt -o link", "ft-predict m.bin -o test.txt < test.txt",
        "ft-predict m.bin test.txt >> test.txt", "ft-predict m.bin test.txt -o m.bin"}) {
    EXPECT_TRUE(Fails(script, "is both an input and the output", 2));
  }
  EXPECT_TRUE(Fails("ft-predict - < m.bin", "only one input can come from standard input", 2));
}

TEST_F(Conventions, FifosAndDescriptorsAreWrittenDirectly) {
  const std::string expected = Output("ft-predict m.bin test.txt");
  EXPECT_EQ(
      Output("mkfifo pipe; ft-predict m.bin test.txt -o pipe & cat pipe; wait $!; test -p pipe"),
      expected);
  EXPECT_EQ(Output("echo first > log; ft-predict m.bin test.txt -o /dev/stdout >> log; cat log"),
            "first\n" + expected);
}

TEST_F(Conventions, VerboseEndsWithTotals) {
  EXPECT_THAT(Shell("ft-predict m.bin test.txt -v").err, HasSubstr("ft-predict: 400 lines"));
}

TEST_F(Conventions, ProgressIsDrawnOnATerminal) {
  if (!HasProgram("script")) GTEST_SKIP() << "script is not installed";
  Write("slowly",
        "for i in 1 2 3 4 5 6; do echo ba; sleep 0.2; done | ft-predict m.bin -o out \"$@\"");
  EXPECT_THAT(Output("script -qec 'bash slowly' /dev/null"),
              testing::ContainsRegex("labelling: [0-9] lines, .*/s"));
  EXPECT_EQ(Output("script -qec 'bash slowly -q' /dev/null"), "");
}

}  // namespace
}  // namespace latent
