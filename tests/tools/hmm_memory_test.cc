// hmm-viterbi's peak resident size, as the kernel reports it.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

class HmmMemory : public test::HmmSandbox {
 protected:
  void SetUp() override {
    if (!CanMeasureMemory()) GTEST_SKIP() << "needs GNU time, and no sanitizer";
  }

  // Both states emit A. Only the first emits C, and only the second G.
  void WriteModel(std::string_view transition) const {
    Write("model.json", fmt::format(R"({{"symbols": ["A", "C", "G"], "start": [0.5, 0.5],
        "transition": {}, "emission": [[0.75, 0.25, 0], [0.25, 0, 0.75]]}})",
                                    transition));
  }

  // A FASTA record of one line, with a run of 16 million, which would take 64 MB as symbols.
  static std::string LongLine(char run, char last) {
    return fmt::format("(echo '>x'; head -c 16000000 /dev/zero | tr '\\0' {}; echo {})", run, last);
  }

  // Decodes what the script `source` prints, and expects the limit to hold.
  std::string Decode(std::string_view source, int megabytes, std::string_view flags) const {
    const std::string command =
        fmt::format("hmm-viterbi model.json --max-memory {}M {}", megabytes, flags);
    EXPECT_LE(PeakMegabytes(source, command), megabytes) << flags;
    return Read("out");
  }

  // Expects a refusal that keeps to the limit, and returns the limit that it advises.
  int Advice(std::string_view input, int megabytes, std::string_view purpose) const {
    const test::Outcome refusal = Shell(fmt::format(
        "command time -q -f %M -o peak hmm-viterbi model.json {} --max-memory {}M >/dev/null",
        input, megabytes));
    EXPECT_LE(std::stoi(Read("peak")) / 1024, megabytes);
    EXPECT_EQ(refusal.status, 1);
    EXPECT_THAT(refusal.err, testing::HasSubstr(fmt::format("too little for {}", purpose)));
    return std::stoi(refusal.err.substr(refusal.err.find("--max-memory ") + 13));
  }
};

TEST_F(HmmMemory, HoldsAtAnyThreadCount) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  for (const std::string_view flags : {"-j 1", "-j 64", "-j 2 --on-error skip"}) {
    EXPECT_EQ(Decode(LongLine('A', 'G'), 48, fmt::format("--format bed {}", flags)),
              "x\t0\t16000000\t0\nx\t16000000\t16000001\t1\n");
  }
  Decode("yes C A A G | head -n 500000", 48, "-j 64");
  EXPECT_EQ(Output("uniq -c out | xargs"), "500000 0 0 0 1\n");
}

TEST_F(HmmMemory, HoldsWhileBzip2IsDecoded) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  Output("hmm-sample model.json --length 900000 --format fasta -o one.bz2");
  Output("for i in {1..16}; do cat one.bz2; done > all.bz2");
  EXPECT_LE(PeakMegabytes(":", "hmm-viterbi model.json all.bz2 --max-memory 48M -j 64"), 48);
  EXPECT_EQ(Output("uniq out | wc -w"), "900000\n");
}

TEST_F(HmmMemory, HoldsWhenBzip2HasLongRuns) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  Output("head -c 40000000 /dev/zero | tr '\\0' ' ' | bzip2 >run; echo C G | bzip2 >end");
  EXPECT_EQ(Decode("cat run run run end", 64, "-j 8"), "0 1\n");
}

TEST_F(HmmMemory, NamesALimitThatIsEnoughForAZstdWindow) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  EXPECT_EQ(Decode("echo C G | zstd --long=31", 48, ""), "0 1\n");
  Output("(head -c 80000000 /dev/zero | tr '\\0' ' '; echo C G) | zstd -1 --long=26 >in");
  EXPECT_EQ(Decode("cat in", Advice("in", 48, "its zstd window"), ""), "0 1\n");
}

TEST_F(HmmMemory, NamesALimitThatIsEnoughForVeryManySymbols) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  Output("(seq 499999; echo A) | hmm-chunk --per file -o in");
  const int advice = Advice("in --unknown missing -q", 48, "so many distinct symbols");
  Decode("cat in", advice, "--unknown missing -q");
  EXPECT_EQ(Output("wc -w <out"), "500000\n");
}

TEST_F(HmmMemory, RefusesAModelThatTookTooMuchToLoad) {
  Write("model.json", Model("[1]", "[[1]]", R"([{"0": 1}])", R"("symbols": 1000000, )"));
  EXPECT_TRUE(
      Fails("echo 0 0 | hmm-viterbi model.json --max-memory 48M", "too little for this model"));
}

TEST_F(HmmMemory, ReadsLittleOfWhatIsNoModel) {
  EXPECT_TRUE(
      Fails("ulimit -v 250000; hmm-viterbi - health.json -j 1 < <(yes hello)", "not a JSON model"));
}

TEST_F(HmmMemory, TrainingOnLittleTakesLittleAddressSpace) {
  EXPECT_THAT(Output("ulimit -v 250000; echo a b a b | hmm-train --states 2 -j 1"),
              testing::HasSubstr("emission"));
}

TEST_F(HmmMemory, HoldsAtAnyChunkSize) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  const std::string source = LongLine('A', 'G') + " | hmm-chunk --chunk-size 16000000";
  Decode(source, 40, "--format chunks --chunk-size 1000000000");
  EXPECT_EQ(Output("hmm-chunk --unchunk out | tail -c 4"), "0 1\n");
}

TEST_F(HmmMemory, HoldsWhenNamesAreLong) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  Output("seq -f $'>%04000.0f\\nG' 15000 > in");
  EXPECT_LE(PeakMegabytes(":", "hmm-viterbi model.json in -j 2 --format chunks --max-memory 48M"),
            48);
  Decode("hmm-chunk in", 48, "--posterior");
  EXPECT_EQ(Output("uniq -c out | xargs"), "15000 1 1.000000\n");
}

TEST_F(HmmMemory, HoldsWhenTheLastSymbolDecidesEveryState) {
  WriteModel("[[1, 0], [0, 1]]");
  EXPECT_EQ(Decode(LongLine('A', 'G'), 40, "--format bed -j 3"), "x\t0\t16000001\t1\n");
  WriteModel("[[0.5, 0.5], [0, 1]]");
  EXPECT_EQ(Decode(LongLine('A', 'C'), 40, "--format bed -j 3"), "x\t0\t16000001\t0\n");
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  EXPECT_EQ(Decode(LongLine('X', 'G'), 40, "--format bed -j 3 --unknown missing"),
            "x\t0\t16000001\t1\n");
  WriteModel("[[0, 1], [1, 0]]");
  Decode(LongLine('A', 'G'), 40, "-j 3");
  EXPECT_EQ(Output("head -c 8 out; tail -c 4 out"), "1 0 1 0 0 1\n");
}

TEST_F(HmmMemory, SpillsToTheFolderGiven) {
  WriteModel("[[1, 0], [0, 1]]");
  const std::string decode =
      LongLine('A', 'C') + " >in; TMPDIR=absent hmm-viterbi model.json in --format bed";
  EXPECT_THAT(Shell(decode).err, testing::HasSubstr("temporary file in absent"));
  EXPECT_EQ(Output("mkdir spill; " + decode + " --temp-dir spill; ls spill"),
            "x\t0\t16000001\t0\n");
}

TEST_F(HmmMemory, WritesSettledStatesBeforeTheSequenceEnds) {
  WriteModel("[[0.9, 0.1], [0.1, 0.9]]");
  EXPECT_EQ(Shell("yes C G | tr '\\n' ' ' | timeout 60 hmm-viterbi model.json | head -c 7").out,
            "0 1 0 1");
}

TEST_F(HmmMemory, NamesALimitThatIsEnoughForAHugeSparseModel) {
  constexpr int kStates = 100'000;
  std::vector<std::string> transitions;
  transitions.reserve(kStates);
  for (int state = 0; state < kStates; ++state) {
    transitions.push_back(fmt::format(R"({{"{}": 0.4, "{}": 0.6}})", state, (state + 1) % kStates));
  }
  Write("model.json", fmt::format(R"({{"states": {}, "start": {{"0": 1}}, "transition": [{}],
                                       "emission": [{}]}})",
                                  kStates, fmt::join(transitions, ","),
                                  fmt::join(std::vector<std::string>(kStates, "[1]"), ",")));
  const int advice = Advice("-", 100, "this model");
  EXPECT_LT(advice, 256);

  const std::string zeros = "seq -s ' ' 500 | sed 's/[0-9][0-9]*/0/g'";
  EXPECT_EQ(Decode(zeros, advice, "-j 4"), Output("seq -s ' ' 0 499"));
}

}  // namespace
}  // namespace latent
