// What people have reported of other decoders. The expected scores are those of hmmlearn 0.3.3.

#include <fmt/format.h>

#include <sstream>
#include <string>
#include <vector>

#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

class HmmComplaints : public test::HmmSandbox {
 protected:
  void ExpectNumbers(std::string_view script, const std::vector<double>& expected) {
    std::istringstream words(Output(script));
    for (const double number : expected) {
      double actual = 1e9;
      words >> actual;
      EXPECT_NEAR(actual, number, 1e-6) << words.str();
    }
  }

  void WriteHomozygosityModel() {
    Write("model.json",
          Model("[0.5, 0.5]", "[[0.999, 0.001], [0.001, 0.999]]", "[[0.999, 0.001], [0.9, 0.1]]"));
    std::string sites;
    for (int i = 0; i < 1100; ++i) sites += i >= 500 && i < 600 && i % 5 == 0 ? "1 " : "0 ";
    Write("sites", sites);
  }
};

// Reported to scikit-allel.
TEST_F(HmmComplaints, FindsARunOfHeterozygosity) {
  WriteHomozygosityModel();
  EXPECT_EQ(Output("hmm-viterbi model.json sites --format bed"),
            "sites\t0\t500\t0\nsites\t500\t596\t1\nsites\t596\t1100\t0\n");
  ExpectNumbers("hmm-viterbi model.json sites --scores | cut -f 2", {-70.669810});
}

TEST_F(HmmComplaints, AChromosomeTakesNoMoreMemoryThanAGene) {
  if (!CanMeasureMemory()) GTEST_SKIP() << "needs GNU time, and no sanitizer";
  WriteHomozygosityModel();
  const char* decode = "hmm-viterbi model.json --per file --format bed -j 2";
  const double few = PeakMegabytes(R"sh(yes "$(cat sites)" | head -n 3000)sh", decode);
  const double many = PeakMegabytes(R"sh(yes "$(cat sites)" | head -n 30000)sh", decode);
  EXPECT_LT(many, few + 8);
  EXPECT_EQ(Output("grep -c '1$' out"), "30000\n");
}

// Reported to mlpack.
TEST_F(HmmComplaints, LongInputDoesNotUnderflow) {
  Output("printf '2 %.0s' {1..2000} | hmm-viterbi numbered.json --scores > out");
  EXPECT_EQ(Output("cut -f 1 out | tr ' ' '\\n' | uniq -c | xargs"), "2000 1\n");
  ExpectNumbers("cut -f 2 out", {-2043.707960});
}

// Reported to madmom.
TEST_F(HmmComplaints, NoPathIsInvented) {
  EXPECT_TRUE(
      Fails("echo 0 0 1 0 | hmm-viterbi stuck.json -o out", "stdin:1: position 3: impossible"));
}

// Reported to madmom.
TEST_F(HmmComplaints, AStateMayHaveNoWayIn) {
  Write("model.json", Model("[0.5, 0.5]", "[[1, 0], [1, 0]]", "[[0.1, 0.9], [0.9, 0.1]]"));
  ExpectNumbers("echo 0 0 1 | hmm-viterbi model.json --scores", {1, 0, 0, -3.206453});
}

// Reported to hmmlearn.
TEST_F(HmmComplaints, AnUnseenSymbolIsNamed) {
  for (const char* symbol : {"3", "-1"}) {
    EXPECT_TRUE(Fails(fmt::format("echo 0 {} | hmm-viterbi numbered.json --scores", symbol),
                      fmt::format("stdin:1: position 2: unknown symbol '{}'", symbol)));
  }
}

// Reported to NLTK.
TEST_F(HmmComplaints, AnUnknownWordDoesNotSpoilTheRest) {
  ExpectNumbers("echo '0 ? 2' | hmm-viterbi numbered.json --unknown missing --scores",
                {0, 0, 1, -3.275446});  // ln 0.0378
}

// Reported to hmmlearn. A dense table for the larger ring would not fit in the memory allowed.
TEST_F(HmmComplaints, ARingCostsOnlyItsEdges) {
  for (const int states : {3, 1024, 20'000}) {
    std::string edges;
    std::string emissions;
    for (int state = 0; state < states; ++state) {
      edges += fmt::format(R"(,{{"{}": 1}})", (state + 1) % states);
      emissions += ",[1]";
    }
    edges[0] = emissions[0] = '[';
    Write("ring.json", Model(R"({"0": 1})", edges + ']', emissions + ']'));
    ExpectNumbers("echo 0 0 0 0 0 0 0 | hmm-viterbi ring.json --scores -j 2",
                  states == 3 ? std::vector<double>{0, 1, 2, 0, 1, 2, 0, 0}
                              : std::vector<double>{0, 1, 2, 3, 4, 5, 6, 0});
  }
}

// Reported to hmmlearn.
TEST_F(HmmComplaints, EachSequenceHasItsOwnScores) {
  ExpectNumbers(R"(printf '0 1 2\n2\n' | hmm-viterbi numbered.json --scores | cut -f 2,3)",
                {-4.191737, -3.316489, -1.427116, -1.203973});
}

// pomegranate, pull request 450.
TEST_F(HmmComplaints, ManySequencesLeaveNothingBehind) {
  if (!CanMeasureMemory()) GTEST_SKIP() << "needs GNU time, and no sanitizer";
  const char* decode = "hmm-viterbi numbered.json -j 2 --temp-dir scratch";
  Output("mkdir scratch");
  const double few = PeakMegabytes("yes 0 1 2 | head -n 100000", decode);
  EXPECT_EQ(Output("uniq -c out | xargs; ls -A scratch"), "100000 0 0 1\n");
  EXPECT_LT(PeakMegabytes("yes 0 1 2 | head -n 1000000", decode), few + 4);
}

// Reported to seqHMM.
TEST_F(HmmComplaints, ThreadsAndChunksChangeNoByte) {
  Write("mahout.txt", "1 0 2 2 0 0 1\n");
  Write("ice.txt", "1 2 2 1 2 1 2 1 1 2 0 2 2 0 0 0 1 0 0 0 2 0 1 0 0 0 1 2 2 1 2 1 1\n");
  EXPECT_EQ(Output(R"(for name in mahout ice; do
        for size in $(seq $(wc -w < $name.txt)); do for threads in 1 2 8; do
          hmm-viterbi $name.json $name.txt --scores -c $size -j $threads
        done; done
      done | uniq | cut -f 1 | tr -d ' ')"),
            "2033002\n111111111111100000000000000111111\n");
}

// Reported to HMMER.
TEST_F(HmmComplaints, FastaNeedNotHoldEveryBase) {
  Output(R"(printf 'CCCTAA%.0s' {1..1000} > bases
            (echo '>telomere'; cat bases) | hmm-viterbi gc.json > clean
            sed 's/./& /g' bases | hmm-viterbi gc.json | cmp - clean
            (printf '>none\r\n>telomere\r\n'; tr A-Z a-z < bases | fold -w 60 | sed 's/$/\r/') |
              hmm-viterbi gc.json | cmp - <(echo; cat clean)
            (echo '>gap'; cat bases; echo NNNn) | hmm-viterbi gc.json > gap
            (sed 's/./& /g' bases; echo '? ? ? ?') | hmm-viterbi gc.json --unknown missing |
              cmp - gap)");
  EXPECT_EQ(Output("wc -w < clean; wc -w < gap"), "6000\n6004\n");
}

// Reported to ChromHMM.
TEST_F(HmmComplaints, SegmentsEndWhereTheSequenceDoes) {
  Write("in.fa", ">chr1 a description\nGGCACTGAA\n>chr2\n>chr3\nA\n");
  for (const int size : {1, 3, 4, 100}) {
    EXPECT_EQ(Output(fmt::format("hmm-viterbi gc.json in.fa --format bed -c {}", size)),
              "chr1\t0\t3\tH\nchr1\t3\t9\tL\nchr3\t0\t1\tL\n");
  }
}

}  // namespace
}  // namespace latent
