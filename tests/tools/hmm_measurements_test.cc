// The hmm- tools on measurements. tests/peers and tests/lib/python compare them with hmmlearn.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class HmmMeasurements : public test::HmmSandbox {
 protected:
  HmmMeasurements() {
    for (const char* name : {"quakes.csv", "tagged.tsv"})
      std::filesystem::copy(test::SourcePath(std::string("docs/examples/") + name), Path(name));
    Write("counts.json", Sticky(R"({"type": "poisson", "columns": ["n"], "rates": [1, 20]})"));
    Write("levels.json", Sticky(R"({"type": "gaussian", "columns": ["x", "y"],
                                    "means": [[0, 0], [5, 5]], "variances": [[1, 1], [1, 1]]})"));
  }

  static std::string Sticky(std::string_view emission) {
    return Model("[0.5, 0.5]", "[[0.9, 0.1], [0.1, 0.9]]", emission,
                 R"("states": ["low", "high"], )");
  }

  // Decodes a file that has this name and text.
  std::string Command(const std::string& name, std::string_view text, std::string_view flags) {
    Write(name, text);
    return fmt::format("hmm-viterbi {} {}", flags, name);
  }

  static constexpr const char* kQuakes =
      "hmm-train quakes.csv --columns quakes --emission poisson ";
};

// Zucchini, MacDonald and Langrock's figures.
TEST_F(HmmMeasurements, TheEarthquakesHaveThePublishedFitsFromAnySeed) {
  for (const int seed : {0, 1, 2}) {
    EXPECT_EQ(Output(fmt::format("{} --states 1-3 --seed {} -o q.json", kQuakes, seed)),
              "states\tlog_likelihood\tparameters\taic\tbic\tcollapsed\tkept\n"
              "1\t-391.9189\t1\t785.84\t788.51\tno\tno\n"
              "2\t-341.8787\t5\t693.76\t707.12\tno\tyes\n"
              "3\t-328.5275\t11\t679.05\t708.46\tno\tno\n");
    EXPECT_THAT(Output("hmm-show q.json"), testing::ContainsRegex("15.42[0-9]?\n.*26.0[12]"));
  }
  EXPECT_EQ(Output("hmm-viterbi q.json quakes.csv --format csv | grep -c ',1$'"), "42\n");
  EXPECT_THAT(Output(fmt::format("{} --states 3 --restarts 20 | hmm-show -", kQuakes)),
              testing::ContainsRegex("13.134\n.*19.71[34]\n.*29.71\n"));
}

TEST_F(HmmMeasurements, AppendingNeverChangesAFilteredRow) {
  Output(fmt::format("{} --states 3 -o q.json", kQuakes));
  const std::string whole = Output("hmm-viterbi q.json quakes.csv --probabilities filtered");
  EXPECT_THAT(whole, StartsWith("year,quakes,state,p_0,p_1,p_2\n1900,13,0,1.000000,"));
  for (int rows = 1; rows < 108; rows += 6)
    EXPECT_THAT(whole,
                StartsWith(Output(fmt::format(
                    "head -{} quakes.csv | hmm-viterbi q.json --probabilities filtered", rows))));
  EXPECT_NE(Output("hmm-viterbi q.json quakes.csv --probabilities smoothed"), whole);
}

TEST_F(HmmMeasurements, ATableKeepsItsOtherColumnsHoweverItIsSaved) {
  EXPECT_EQ(
      Output(Command("a.csv", "Export\n\nnote,Y,x\r\n\"a,\nb\",5,NA\r\n,,\r\nc,0.1,-0\r\n,,\r\n",
                     "levels.json --format csv")),
      "note,Y,x,state\n\"a,\nb\",5,NA,high\n,,,low\nc,0.1,-0,low\n");
  EXPECT_EQ(Output(Command("b.csv", "\uFEFFx;y\n5,125;4,5\n", "levels.json --format csv")),
            "\uFEFFx;y;state\n5,125;4,5;high\n");
  EXPECT_EQ(Output(Command("c.tsv", "x\ty\tnote\n5\t4,5\t=1,2\n", "levels.json --format csv")),
            "x,y,note,state\n5,\"4,5\",\"'=1,2\",high\n");
  EXPECT_EQ(
      Output(Command("d.jsonl", R"({"t": "a", "y": null, "x": 5})", "levels.json --format tsv")),
      "t\ty\tx\tstate\na\t\t5\thigh\n");
  EXPECT_EQ(Output(Command("e.csv", "n\n20\n\n20\n\"\"\n\n", "counts.json")),
            "high high high high\n");
  EXPECT_EQ(Output(Command("f.csv", "0,1\n0,1\n5,5\n", "levels.json --columns 0,1")), "low high\n");
  EXPECT_EQ(
      Output(Command("g.txt", "# x y\n0 0\n5 nan\n\n", "levels.json --no-header --format csv")),
      "sequence,position,state\ng.txt,1,low\ng.txt,2,high\n");
  EXPECT_EQ(Output(Command("h.csv", "state,n\nOhio,20\n",
                           "counts.json --format csv --prefix hmm_ --posterior")),
            "state,n,hmm_state,hmm_confidence\nOhio,20,high,1.000000\n");
}

TEST_F(HmmMeasurements, WhatCannotBeReadOrIsAmbiguousIsRefused) {
  const std::vector<std::array<const char*, 4>> cases = {
      {"a.csv", "n\n1\nmany\n", "counts.json", "a.csv:3: column 'n': 'many' is not a number"},
      {"a.csv", "day,n\na,1\nTotal,1\n", "counts.json", "a.csv:3: a row of totals"},
      {"a.csv", "x;y\n1.250;987\n", "levels.json", "may mark thousands"},
      {"a.csv", "c,s,e,n\nc,5,9,1\nc,0,5,1\n",
       "counts.json --id-field c --coordinates s,e --format bed", "sort the file"},
      {"a.csv", "n\n1.5\n", "counts.json", "1.5 is not a count"},
      {"a.csv", "x,y\ninf,1\n", "levels.json", "inf is not a number between"},
      {"a.csv", "x,y\n0,0\n1e30,1\n", "levels.json", "position 2: impossible"},
      {"a.tsv", "x\ty\n1,234\t1\n", "levels.json", "may mark thousands"},
      {"a.csv", "state,n\nOhio,1\n", "counts.json --format csv", "--prefix"},
      {"a.csv", "id,n\na,1\nb,1\na,1\n", "counts.json --id-field id", "'a' are not together"},
      {"a.txt", "1\n\n2\n", "counts.json --no-header", "may be a missing value"},
      {"a.csv", "a,b\n0.1,0.9\n", "--stay 0.9", "--columns"},
      {"a.csv", "0,1\n0.1,0.9\n", "--stay 0.9", "may only number the columns"},
      {"a.txt", "-0.1 -2\n", "--stay 0.9", "could be the logarithm"},
      {"a.txt", "0.1 nan\n", "--stay 0.9", "but not the others"},
      {"a.bg", "c 0 10 1\nc 10 40 1\n", "counts.json", "--bin-width"},
      {"a.bg", "c 0 15 1\nc 15 40 1\n", "counts.json --bin-width 10", "whole number of bins"},
      {"a.bg", "c 10 20 1\nc 0 10 1\n", "counts.json", "sort the file"},
      {"a_binary.txt", "K\tc\nn\n3\n", "counts.json", "a_binary.txt:3: a bin needs"},
      {"a_binary.txt", "K\tc\nm\n1\n", "counts.json", "no column 'n', only m"}};
  for (const auto& [name, text, flags, cause] : cases)
    EXPECT_TRUE(Fails(Command(name, text, flags) + " -o out", cause));
}

TEST_F(HmmMeasurements, AFaultyModelIsRefused) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {R"({"type": "gamma"})", "one of gaussian"},
      {R"({"type": "poisson", "means": [1, 2]})", "needs the key 'rates'"},
      {R"({"type": "poisson", "rates": [1, -2]})", "holds -2"},
      {R"({"type": "poisson", "rates": [[1, 2, 3], [4]]})", "differ in length"},
      {R"({"type": "poisson", "rates": [[1, 2]]})", "a row for each state"},
      {R"({"type": "poisson", "rates": [1, 2], "variances": [1, 1]})", "no use for 'variances'"},
      {R"({"type": "gaussian", "means": [1, 2], "variances": [1, 0]})", "holds 0"},
      {R"({"type": "gaussian", "means": [[1, 2], [3, 4]], "covariances": [[[1, 2], [2, 1]], [[1, 0], [0, 1]]]})",
       "not positive definite"},
      {R"({"type": "gaussian", "means": [[1, 2], [3, 4]], "covariances": [[[1, 0], [0.5, 1]], [[1, 0], [0, 1]]]})",
       "not symmetric"},
      {R"({"type": "likelihoods", "columns": 3})", "a column for each state"}};
  for (const auto& [emission, cause] : cases) {
    Write("bad.json", Sticky(emission));
    EXPECT_TRUE(Fails("hmm-show bad.json", cause));
  }
}

TEST_F(HmmMeasurements, BedHasTheCoordinatesOfItsInput) {
  EXPECT_EQ(Output(Command(
                "a.bedgraph",
                "track x\nc1 100 110 0\nc1 110 120 1\nc1 200 210 1\nc1 210 213 30\nc2 0 10 30\n",
                "counts.json --format bed")),
            "c1\t100\t120\tlow\nc1\t200\t210\tlow\nc1\t210\t213\thigh\nc2\t0\t10\thigh\n");
  EXPECT_EQ(
      Output(Command("b.bg", "c 0 20 0\nc 20 35 30\n", "counts.json --bin-width 10 --format csv")),
      "chrom,start,end,value,state\nc,0,10,0,low\nc,10,20,0,low\nc,20,30,30,high\nc,30,35,30,"
      "high\n");
  Write("t.csv", "chr,from,to,n\nc,5,7,0\nc,7,1e+05,0\nd,0,1,30\n");
  EXPECT_EQ(Output("hmm-viterbi counts.json t.csv --id-field chr --format bed --bin-width 50"),
            "c\t0\t100\tlow\nd\t0\t50\thigh\n");
  EXPECT_EQ(
      Output("hmm-viterbi counts.json t.csv --id-field chr --format bed --coordinates from,to"),
      "c\t5\t100000\tlow\nd\t0\t1\thigh\n");
}

TEST_F(HmmMeasurements, ASkippedRowNeverShiftsThePositions) {
  const std::string skip = "counts.json -q --on-error skip --max-skipped 1 ";
  const std::string table = "c,from,to,n\nc,0,5,1\nc,5,10,x\nc,10,15,20\n";
  EXPECT_TRUE(Fails(Command("a.csv", table, skip + "--format bed"), "shift all later positions"));
  EXPECT_TRUE(Fails(Command("a.txt", "1\nx\n20\n", skip + "--no-header --format csv"), "a.txt:2"));
  EXPECT_EQ(Output(Command("a.csv", table, skip + "--format csv")),
            "c,from,to,n,state\nc,0,5,1,low\nc,10,15,20,high\n");
  EXPECT_EQ(
      Output(Command("a.csv", table, skip + "--format bed --id-field c --coordinates from,to")),
      "c\t0\t5\tlow\nc\t10\t15\thigh\n");
  EXPECT_EQ(Output(Command("a.bedgraph", "c 0 5 1\nc 5 10 x\nc 10 15 20\n", skip + "--format bed")),
            "c\t0\t5\tlow\nc\t10\t15\thigh\n");
}

TEST_F(HmmMeasurements, ChromHmmsModelDecodesItsFiles) {
  std::string model = "2\t2\tE\t-1.5\t9\nprobinit\t1\t0.5\nprobinit\t2\t0.5\n";
  for (const int from : {1, 2}) {
    for (const int other : {1, 2}) {
      model += fmt::format("transitionprobs\t{}\t{}\t0.5\n", from, other);
      const std::string mark = fmt::format("emissionprobs\t{}\t{}\tH{}\t", from, other - 1, other);
      model += fmt::format("{0}0\t{1}\n{0}1\t{2}\n", mark, from == other ? "1.0E-2" : "0.99",
                           from == other ? "0.99" : "1.0E-2");
    }
  }
  Write("model_2.txt", model);
  EXPECT_EQ(Output(Command("K_chr1_binary.txt", "K\tchr1\nH2\tH1\n0\t1\n2\t1\n1\t0\n",
                           "model_2.txt --format bed")),
            "chr1\t0\t400\tE1\nchr1\t400\t600\tE2\n");
  Write("G_chr1_binary.txt", "G\tchr1\nH2\tH1\n0\t1\n");
  EXPECT_THAT(Output("hmm-viterbi model_2.txt *_binary.txt --format csv"),
              StartsWith("cell,chrom,start,end,H2,H1,state\nG,chr1,0,200,0,1,E1\nK,"));
  EXPECT_TRUE(Fails("hmm-viterbi model_2.txt *_binary.txt -o out.bed", "one cell type at a time"));
  EXPECT_TRUE(Fails("hmm-viterbi model_2.txt < K_chr1_binary.txt", "--input-format chromhmm"));
  EXPECT_TRUE(Fails("head -9 model_2.txt | hmm-show -", "truncated"));
}

TEST_F(HmmMeasurements, StatesThatShareALabelShareSegmentsAndProbabilities) {
  Write("l.json", Model("[0.3, 0.3, 0.4]", "[[0.3, 0.3, 0.4], [0.3, 0.3, 0.4], [0.3, 0.3, 0.4]]",
                        "[[1, 0, 0.0], [0, 1, 0], [0, 0.5, 0.5]]",
                        R"("labels": ["in", "in", "out"], "symbols": ["a", "b", "c"], )"));
  EXPECT_EQ(Output("echo a b c | hmm-viterbi l.json --format bed"),
            "stdin:1\t0\t2\tin\nstdin:1\t2\t3\tout\n");
  EXPECT_EQ(Output("echo a ? | hmm-viterbi l.json --unknown missing --posterior"),
            "in in\t1.000000 0.600000\n");
  EXPECT_EQ(Output("echo a ? | hmm-viterbi l.json --unknown missing --probabilities smoothed"),
            "sequence,position,symbol,state,p_in,p_out\nstdin:1,1,a,in,1.000000,0.000000\nstdin:1,"
            "2,?,out,0.600000,0.400000\n");
  EXPECT_EQ(Output(Command("t.csv", "day,s\n1,a\n2,c\n", "l.json --columns s --format csv")),
            "day,s,state\n1,a,in\n2,c,out\n");
}

TEST_F(HmmMeasurements, ACollapseOrAnEmptyStateLeavesAModelThatWorks) {
  Output("(seq 300 | sed s/.*/4/; seq 0.01 0.01 1) > x.txt");
  const test::Outcome outcome = Shell("hmm-train x.txt --emission gaussian --states 2 -o m.json");
  EXPECT_THAT(outcome.err, HasSubstr("variance collapsed"));
  EXPECT_THAT(Output("hmm-viterbi m.json x.txt --format bed"),
              EndsWith("0\t300\t1\nx.txt\t300\t400\t0\n"));
  Output("hmm-train x.txt --emission gaussian --states 2 --pseudocount 1");
  for (const char* flags :
       {"gaussian --covariance full", "gaussian --covariance tied", "poisson", "bernoulli"}) {
    EXPECT_EQ(
        Shell(fmt::format(
                  "printf '1 1\\n0 0\\n1 1\\n' | hmm-train --states 5 --emission {} -o m.json && "
                  "echo 1 0 | hmm-viterbi m.json",
                  flags))
            .status,
        0)
        << flags;
  }
  Write("far.json", Sticky(R"({"type": "gaussian", "means": [0, 1e5], "variances": [1, 7]})"));
  EXPECT_THAT(Output("hmm-train x.txt --init far.json | hmm-show -"), HasSubstr("100000 (2.65)"));
}

TEST_F(HmmMeasurements, NeitherAnOutlierNorRoundingHidesTheRegimes) {
  Write("two.json",
        Model("[0.5, 0.5]", "[[0.98, 0.02], [0.02, 0.98]]",
              R"({"type": "gaussian", "columns": ["x"], "means": [0, 2], "variances": [0.4, 1]})"));
  Output(R"(hmm-sample two.json -l 2000 -o x.csv; sed '500s/.*/9999999,0/' x.csv > spike.csv
            awk -F, 'NR == 1; NR > 1 {printf "%.0f,%s\n", $1, $2}' x.csv > rounded.csv)");
  for (const std::string data : {"spike.csv", "spike.csv --pseudocount 1", "rounded.csv"}) {
    const test::Outcome outcome =
        Shell(fmt::format("hmm-train {} --columns x --emission gaussian --states 1-4 -o m.json && "
                          "hmm-eval m.json {} --gold-field true_state --match --fail-under 0.97",
                          data, data.substr(0, data.find(' '))));
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

TEST_F(HmmMeasurements, ARareStateIsFoundInALongSeries) {
  Write("flat.json", Model("[1]", "[[1]]", R"({"type": "poisson", "rates": [30]})"));
  Output("hmm-sample flat.json -l 60000 | sed '20500,20519s/.*/0/; 41500,41539s/.*/61/' > x.txt");
  EXPECT_THAT(
      Output("hmm-train x.txt --emission poisson --states 3 | hmm-viterbi - x.txt --format bed"),
      testing::AllOf(HasSubstr("\t20499\t20519\t0\n"), HasSubstr("\t41499\t41539\t2\n")));
}

TEST_F(HmmMeasurements, FixedPartsStay) {
  Output("hmm-sample levels.json -l 500 -o x.csv");
  const std::string model =
      Output("hmm-train x.csv --init levels.json --fixed transition,variances");
  EXPECT_THAT(model, HasSubstr("[0.9, 0.1]"));
  EXPECT_THAT(model, HasSubstr("[1, 1],\n      [1, 1]"));
  EXPECT_THAT(model, Not(HasSubstr("[5, 5]")));
  EXPECT_TRUE(Fails("hmm-train x.csv --columns x --emission gaussian --states 2 --fixed means",
                    "needs --init", 2));
  EXPECT_TRUE(Fails("hmm-train x.csv --columns x --states 2", "needs --emission", 2));
}

TEST_F(HmmMeasurements, ManyRowsGiveOneAnswerOnAnyThreadsAndFromAPipe) {
  Output("hmm-sample levels.json -n 30 -l 4000 -o x.csv");
  for (const char* flags :
       {"--format csv", "--probabilities smoothed", "--format bed --posterior", "--scores"}) {
    Output(
        fmt::format("hmm-viterbi levels.json x.csv --id-field sequence {0} -j 5 -o out && "
                    "cat x.csv | hmm-viterbi levels.json --id-field sequence {0} -j 1 | cmp - out",
                    flags));
  }
  EXPECT_THAT(Output("hmm-eval levels.json x.csv --id-field sequence --gold-field true_state"),
              StartsWith("accuracy 1.0000 on 120000"));
}

// Under this model the paths never meet, so all the rows wait for the last.
TEST_F(HmmMeasurements, ALongSequenceTakesLittleMemory) {
  if (!CanMeasureMemory()) GTEST_SKIP() << "may not measure memory under a sanitizer";
  Write(
      "stuck.json",
      Model(
          "[0.5, 0.5]", "[[1, 0], [0, 1]]",
          R"({"type": "gaussian", "means": [[0, 0, 0, 0], [1, 1, 1, 1]], "variances": [[1, 1, 1, 1], [1, 1, 1, 1]]})"));
  EXPECT_LT(PeakMegabytes("hmm-sample stuck.json -l 4000000 --format npy",
                          "hmm-viterbi stuck.json -j 2 --format bed"),
            70);
  EXPECT_THAT(Read("out"), testing::MatchesRegex("stdin\t0\t4000000\t[01]\n"));
}

TEST_F(HmmMeasurements, ShowGivesWhatAModelExpectsOrWhatItFinds) {
  EXPECT_EQ(Output("hmm-show health.json"),
            "2 states, with 3 symbols\n\n"
            "state    share  mean run  commonest symbols\n"
            "healthy  57.1%  3.33      normal 0.500, cold 0.400, dizzy 0.100\n"
            "fever    42.9%  2.5       dizzy 0.600, cold 0.300, normal 0.100\n");
  EXPECT_THAT(Output("hmm-show stuck.json"), HasSubstr("100.0%  for ever"));
  Write("t.csv", "day,n\n</script>,0\nb,0\nc,0\nd,30\n");
  EXPECT_THAT(Output("hmm-show counts.json t.csv --json"),
              HasSubstr(R"("share":0.75,"mean_run":3,"means":[1])"));
  EXPECT_THAT(Output("hmm-show counts.json t.csv --time-field day --html"),
              HasSubstr(R"(["\u003c/script>","b")"));
}

TEST_F(HmmMeasurements, EvalScoresATaggerAndASegmentation) {
  Output("hmm-train --tagged tagged.tsv -o tagger.json");
  Write("gold.tsv", "Anna\tPROPN\npolished\tVERB\nthe\tNOUN\n\nthe\tDET\n");
  const std::string report = Output("hmm-eval tagger.json gold.tsv");
  EXPECT_THAT(report,
              StartsWith("accuracy 0.7500 on 4 positions, and 1.0000 on the 1 unseen words\n"));
  EXPECT_THAT(report, EndsWith("NOUN  DET        1\n"));
  EXPECT_TRUE(
      Fails("hmm-eval tagger.json gold.tsv --fail-under 0.8 -o report.txt", "0.75, under 0.8", 3));

  Write("found.bed", "c\t0\t10\t1\nc\t10\t30\t0\nc\t30\t40\t1\n");
  Write("islands.bed", "c\t10\t30\tisland\nc\t35\t40\tisland\n");
  EXPECT_TRUE(Fails("hmm-eval --segments found.bed islands.bed", "--match"));
  EXPECT_THAT(Output("hmm-eval --segments found.bed islands.bed --match"),
              StartsWith("accuracy 0.8000 on 25 positions; 15 more have no gold label\n"));
  EXPECT_THAT(Output("hmm-eval --segments - islands.bed --match --background sea < found.bed"),
              testing::AllOf(StartsWith("accuracy 0.8750 on 40"),
                             HasSubstr("2 of 4 segments found exactly, among 3")));
}

}  // namespace
}  // namespace latent
