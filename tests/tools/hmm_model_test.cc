// hmm-sample, hmm-train and hmm-viterbi --posterior. tests/peers compares them with hmmlearn.
#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "formats/hmm/hmm_json.h"
#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

using formats::Distribution;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class HmmModels : public test::HmmSandbox {
 protected:
  HmmModels() {
    Write("dna.json", R"({"states": ["AT", "GC"], "symbols": ["A", "C", "G", "T"],
        "start": [0.5, 0.5], "transition": [[0.98, 0.02], [0.05, 0.95]],
        "emission": [[0.4, 0.1, 0.1, 0.4], [0.1, 0.3, 0.5, 0.1]]})");
  }

  formats::HmmParameters Trained(const std::string& script) const {
    return formats::ParseHmmJson(Output(script));
  }

  std::vector<double> Numbers(const std::string& script) const {
    std::istringstream text(Output(script));
    return {std::istream_iterator<double>(text), {}};
  }
};

TEST_F(HmmModels, SamplesDependOnlyOnTheSeedAndGrowByAppending) {
  Output("hmm-sample dna.json -n 3 -l 70000 --seed 5 -j 1 -o a --true-states a.states");
  EXPECT_EQ(Output("hmm-sample dna.json -n 3 -l 70000 --seed 5 -j 3"), Read("a"));
  EXPECT_NE(Output("hmm-sample dna.json -n 3 -l 70000 --seed 6"), Read("a"));
  EXPECT_EQ(Output("hmm-sample dna.json -n 2 -l 66000 --seed 5"),
            Output("sed -n 1,2p a | cut -d ' ' -f -66000"));
  EXPECT_EQ(Output("wc -lw < a.states"), Output("wc -lw < a"));
  EXPECT_EQ(Output("hmm-sample dna.json -n 2 -l 0; hmm-sample dna.json -n 0"), "\n\n");
}

TEST_F(HmmModels, EveryFormatHoldsTheSameSample) {
  const std::string sample = "hmm-sample dna.json -n 3 -l 121 ";
  const std::string paths = Output(sample + "--true-states true | hmm-viterbi dna.json");
  EXPECT_EQ(Output(sample + "--format chunks | hmm-viterbi dna.json"), paths);
  EXPECT_EQ(Output(sample + "--format fasta | hmm-viterbi dna.json"), paths);
  EXPECT_EQ(Output(sample + "--format tsv | hmm-viterbi dna.json --tokens"), paths);
  EXPECT_EQ(Output(sample + "--format tsv | cut -s -f 2"), Output("tr ' ' '\\n' < true"));
  EXPECT_TRUE(Fails("hmm-sample health.json --format fasta -o x", "cannot spell the symbol", 2));
}

TEST_F(HmmModels, WellUsedSymbolsMayDifferOnlyInCase) {
  EXPECT_EQ(Output("for i in {1..30}; do echo AA Aa aa Aa; done | hmm-train --states 1 -o m.json\n"
                   "echo Aa | hmm-viterbi m.json"),
            "0\n");
}

TEST_F(HmmModels, SamplesFollowTheModel) {
  const std::vector<double> counts = Numbers(
      "hmm-sample dna.json -l 200000 --format tsv | grep . | LC_ALL=C sort | uniq -c | "
      "awk '{print $1 / 200000}'");
  const double at = 5.0 / 7;
  const double gc = 2.0 / 7;
  EXPECT_THAT(counts, Pointwise(DoubleNear(0.005), {0.4 * at, 0.1 * gc, 0.1 * at, 0.3 * gc,
                                                    0.1 * at, 0.5 * gc, 0.4 * at, 0.1 * gc}));
  EXPECT_EQ(Output("hmm-sample stuck.json -n 5000 -l 3 | uniq"), "0 0 0\n");
}

TEST_F(HmmModels, TrainingRecoversAModelWithTheSameBytesAtAnyThreadCount) {
  Output(
      "hmm-sample dna.json -l 70000 --format fasta -o long.fa; hmm-sample dna.json -n 300 -o "
      "short");
  const std::string train = "hmm-train --states 2 --restarts 2 --seed 1 long.fa short ";
  const formats::HmmParameters model = Trained(train + "-j 1 --report log | tee model");
  EXPECT_EQ(Output(train + "-j 3"), Read("model"));

  EXPECT_THAT(model.symbols.Names(), ElementsAre("A", "C", "G", "T"));
  const uint32_t at = model.emission[0][0] > model.emission[1][0] ? 0 : 1;
  EXPECT_NEAR(model.transition[at][at], 0.98, 0.003);
  EXPECT_THAT(model.emission[1 - at].Dense(), Pointwise(DoubleNear(0.015), {0.1, 0.3, 0.5, 0.1}));

  const std::vector<double> climb = Numbers("awk '$1 == 1 {print $3}' log");
  EXPECT_TRUE(std::ranges::is_sorted(climb));
  const double best = std::ranges::max(Numbers("tail -n +2 log | cut -f 3"));
  EXPECT_THAT(Numbers("hmm-viterbi model long.fa short --scores | "
                      "awk '{sum += $NF} END {printf \"%.6f\", sum}'"),
              ElementsAre(DoubleNear(best, 1e-3)));
}

TEST_F(HmmModels, TrainingStopsInSilenceAtTheIterationsGivenAndCanGoOn) {
  Output("hmm-sample dna.json -l 5000 -o in");
  const std::string train = "hmm-train in --restarts 1 --tolerance 0 ";
  Output("hmm-train in --restarts 1 --states 2 --iterations 2 -o model");
  EXPECT_THAT(Trained(train + "--states 2 --iterations 5").emission[0].Dense(),
              Pointwise(DoubleNear(1e-12),
                        Trained(train + "--init model --iterations 3").emission[0].Dense()));
}

TEST_F(HmmModels, IslandsStayIslandsAtAnySeed) {
  EXPECT_EQ(Output("cp " + test::SourcePath("docs/examples") + R"(/{islands.json,genome.fa} .
      for seed in {0..9}; do
        hmm-train --init islands.json --restarts 4 --seed $seed genome.fa |
          hmm-viterbi - genome.fa --format bed | sed -n 2p
      done | uniq)"),
            "chr1\t40\t80\tisland\n");
}

TEST_F(HmmModels, ARefinedModelTakesASymbolThatItsTrainingLacked) {
  Output("echo normal normal cold normal | hmm-train --init health.json -o model");
  EXPECT_EQ(Output("echo normal dizzy | hmm-viterbi model | wc -w"), "2\n");
}

TEST_F(HmmModels, AnOutputsNameGetsItsFormatOrARefusal) {
  Output("hmm-sample dna.json -o a.fa; hmm-sample dna.json -o a.TSV.gz");
  EXPECT_EQ(Read("a.fa"), Output("hmm-sample dna.json --format fasta"));
  EXPECT_EQ(Output("zcat a.TSV.gz"), Output("hmm-sample dna.json --format tsv"));
  for (const char* command :
       {"hmm-sample dna.json -o x.bed", "hmm-sample dna.json --format text -o x.fa",
        "hmm-sample dna.json --true-states x.bed", "hmm-train --states 2 a.fa -o x.tsv",
        "hmm-train --states 2 a.fa --report x.json"}) {
    EXPECT_TRUE(Fails(command, "cannot write .", 2));
  }
}

TEST_F(HmmModels, TrainingPutsSymbolsInOrder) {
  const auto symbols = [&](const std::string& text) {
    Write("in", text);
    return Output("hmm-train --states 1 in | grep symbols");
  };
  EXPECT_EQ(symbols("2 0 1.0 1\n"), "  \"symbols\": 3,\n");
  EXPECT_EQ(symbols("10 9 b a 1\n"), R"(  "symbols": ["1", "9", "10", "a", "b"],)"
                                     "\n");
  EXPECT_EQ(symbols(">x\nTgNNca\n"), R"(  "symbols": ["A", "C", "G", "T"],)"
                                     "\n");
  EXPECT_EQ(symbols(">x\nTgNNcRa\n"), R"(  "symbols": ["A", "C", "G", "T"],)"
                                      "\n");
  EXPECT_THAT(symbols(">protein\nTGNCLA\n"), HasSubstr(R"("N")"));
  EXPECT_THAT(Trained("echo b a b b | hmm-train --states 1").emission[0].Dense(),
              Pointwise(DoubleNear(1e-15), {0.25, 0.75}));
}

TEST_F(HmmModels, TrainingKeepsZerosAndUnvisitedStates) {
  const formats::HmmParameters model =
      Trained("echo 0 '?' 0 | hmm-train --init stuck.json --unknown missing");
  EXPECT_THAT(model.transition, ElementsAre(Distribution{1, 0}, Distribution{0, 1}));
  EXPECT_THAT(model.emission, ElementsAre(Distribution{1, 0}, Distribution{0, 1}));
}

TEST_F(HmmModels, TrainingRefusesSymbolsThatWereNotSeparated) {
  EXPECT_TRUE(
      Fails("printf 'ACGT\\nGGCA\\n' | hmm-train --states 2", "no sequence has two symbols"));
}

TEST_F(HmmModels, TrainingNamesEachMistake) {
  Write("in", "0 0\n0 0 1 0\n");
  Write("blank", "\n\n");
  const auto fails = [&](const std::string& flags, const std::string& cause, int status) {
    return Fails("hmm-train -o model " + flags, cause, status);
  };
  EXPECT_TRUE(fails("--init stuck.json in --report log", "in:2: position 3: impossible", 1));
  EXPECT_TRUE(fails("--init dna.json in", "in:1: position 1: unknown symbol '0'", 1));
  EXPECT_TRUE(fails("--states 2 blank", "blank: there are no symbols", 1));
  EXPECT_TRUE(fails("--init dna.json --unknown missing in", "no symbols", 1));
  Write("latin1", "caf\xe9 th\xe9\n");
  EXPECT_TRUE(fails("--states 2 in latin1", "not valid UTF-8", 1));
  EXPECT_TRUE(fails("--states 1000000 in", "a dense model", 1));
  EXPECT_TRUE(fails("in", "give --states", 2));
  EXPECT_TRUE(fails("--states 0 in", "--states", 2));
  EXPECT_TRUE(fails("--states 3 --init stuck.json in", "stuck.json has 2", 2));
  EXPECT_TRUE(fails("--tagged in --states 2", "does not apply to --tagged", 2));
  EXPECT_TRUE(fails("--states 2 in --report in", "in", 2));
}

TEST_F(HmmModels, PosteriorsOfTheWorkedExample) {
  EXPECT_EQ(Output("echo normal cold dizzy | hmm-viterbi health.json --posterior --format tsv"),
            "normal\thealthy\t0.876516\ncold\thealthy\t0.622933\ndizzy\tfever\t0.787872\n\n");
  EXPECT_THAT(Numbers("printf 'normal cold dizzy\\ndizzy\\n' | "
                      "hmm-viterbi health.json --posterior --scores | awk '{print $NF}'"),
              Pointwise(DoubleNear(1e-6), {-3.316489, -1.203973}));
}

TEST_F(HmmModels, PosteriorsDoNotDependOnThreadsOrChunksAndStayInMemory) {
  Output("(hmm-sample dna.json -n 3000 -l 9; hmm-sample dna.json -l 8000000) > in");
  const std::string decode = "hmm-viterbi dna.json --posterior --scores --format bed ";
  const std::string expected = Output(decode + "-j 1 < in | cksum");
  EXPECT_EQ(Output("cat in | " + decode + "-j 3 --chunk-size 7 | cksum"), expected);
  // The symbols alone would fill the limit.
  EXPECT_EQ(Output(decode + "-j 8 --max-memory 48M --temp-dir . -v < in 2>log | cksum"), expected);
  EXPECT_THAT(Read("log"), testing::ContainsRegex("took [0-9]+ MB\n"));
  EXPECT_TRUE(Fails(decode + "--max-memory 10M in", "give --max-memory"));
}

TEST_F(HmmModels, PosteriorsNameOrSkipImpossibleSequences) {
  Output("(echo 0; hmm-sample stuck.json -l 70000 | sed 's/0/1/40001'; echo 0 x; echo 0) > in");
  const test::Outcome failed = Shell("hmm-viterbi stuck.json in --posterior");
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.out, "0\t1.000000\n");
  EXPECT_THAT(failed.err, HasSubstr("in:2: position 40001: impossible"));
  const std::string skip = "hmm-viterbi stuck.json in --posterior --scores --on-error skip ";
  EXPECT_TRUE(Fails(skip + "-o out", "2 of 4 sequences are bad"));
  const test::Outcome skipped = Shell(skip + "--max-skipped 0.5");
  EXPECT_EQ(skipped.out, "0\t1.000000\t0\n\t\t-inf\n\t\t-inf\n0\t1.000000\t0\n");
  EXPECT_THAT(skipped.err, HasSubstr("sequences skipped: 2"));
}

TEST_F(HmmModels, PosteriorsAnswerEachLineAsItArrives) {
  EXPECT_EQ(Output(R"(coproc hmm-viterbi health.json --posterior --per line -j 2
                      for line in normal dizzy; do
                        echo "$line" >&"${COPROC[1]}"
                        read -r -t 60 state _ <&"${COPROC[0]}"
                        echo "$state"
                      done)"),
            "healthy\nfever\n");
}

}  // namespace
}  // namespace latent
