// hmm-viterbi --format bed leaves out runs of N.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

class HmmBed : public test::HmmSandbox {
 protected:
  HmmBed() {
    Write("gap.json", Model("[0.5, 0.5]", "[[0.99, 0.01], [0.001, 0.999]]",
                            "[[0.49, 0.01, 0.01, 0.49], [0.01, 0.49, 0.49, 0.01]]",
                            R"("states": ["sea", "island"], "symbols": ["A", "C", "G", "T"], )"));
  }
};

TEST_F(HmmBed, OmitsGapsFromFastaAndChunkFiles) {
  Write("in", ">x\nATATATAT" + std::string(70'000, 'N') +
                  "\nnnATATATAT\n>empty\n>gap\nNNN\n>y\nNNCGRGCGNCGCGN\n");
  const std::string expected =
      "x\t0\t8\tsea\nx\t70010\t70018\tsea\ny\t2\t8\tisland\ny\t9\t13\tisland\n";
  for (const std::string flags :
       {"-j 1", "-j 3", "--chunk-size 5", "--posterior", "--on-error skip"}) {
    const std::string decode = " | hmm-viterbi gap.json --format bed " + flags + " | cut -f -4";
    EXPECT_EQ(Output("cat in" + decode), expected) << flags;
    EXPECT_EQ(Output("hmm-chunk in" + decode), expected) << flags;
  }
  EXPECT_EQ(Output("hmm-viterbi gap.json in | tail -1 | wc -w"), "14\n");
}

TEST_F(HmmBed, ScoresOnlyTheBasesOfASegment) {
  Write("in", ">x\nATATATATAT" + std::string(5000, 'N') + "\n");
  EXPECT_THAT(Output("hmm-viterbi gap.json in --format bed --posterior"),
              testing::MatchesRegex("x\t0\t10\tsea\t(99[0-9]|1000)\n"));
}

TEST_F(HmmBed, ASkippedSequenceTakesItsGapsWithIt) {
  Write("in", ">bad\nNNAZNNNA\n>x\nATATNATAT\n");
  EXPECT_EQ(Output("hmm-viterbi gap.json in --format bed --on-error skip --max-skipped 0.5 -q"),
            "x\t0\t4\tsea\nx\t5\t9\tsea\n");
}

TEST_F(HmmBed, KeepsAnNThatTheModelHas) {
  Write("model.json", Model("[1]", "[[1]]", "[[0.2, 0.2, 0.2, 0.2, 0.2]]",
                            R"("symbols": ["A", "C", "G", "T", "N"], )"));
  EXPECT_EQ(Output(R"(printf '>x\nANNT\n' | hmm-viterbi model.json --format bed)"), "x\t0\t4\t0\n");
}

TEST_F(HmmBed, SegmentsAreReadAsTheyAreSaved) {
  Write("plain.bed", "chr1\t0\t10\t\u00eele\n");
  Write("r.bed", "\"chr1\"\t0\t10\t\"i\u0302le\"\n");
  EXPECT_EQ(Output("hmm-eval --segments plain.bed r.bed"),
            Output("hmm-eval --segments plain.bed plain.bed"));
  Write("grouped.bed", "chr1\t1.000\t2.000\tsea\n");
  EXPECT_TRUE(Fails("hmm-eval --segments plain.bed grouped.bed", "may mark thousands"));
  Write("commas.bed", "chr1,0,10,sea\n");
  EXPECT_TRUE(Fails("hmm-eval --segments plain.bed commas.bed", "with tabs between them"));
}

}  // namespace
}  // namespace latent
