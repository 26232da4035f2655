#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class FtEval : public test::Sandbox {
 protected:
  // Four examples that are all predicted b, and of which three are.
  FtEval() {
    Write("train.txt", "__label__b x\n__label__a y\n__label__c z\n");
    Write("test.txt", "__label__b x\n__label__b x\n__label__b x\n__label__a x\n");
    Output("ft-train -input train.txt -output m -thread 1 -epoch 100 -lr 1");
  }
};

TEST_F(FtEval, GivesCorrectFiguresForEachLabel) {
  EXPECT_EQ(Output("ft-eval m.bin test.txt"),
            "examples\t4\nP@1\t0.7500\nR@1\t0.7500\nF1\t0.7500\nmacro F1\t0.4286\n\n"
            "precision  recall      F1      gold  predicted  label\n"
            "   0.7500  1.0000  0.8571         3          4  b\n"
            "        -  0.0000  0.0000         1          0  a\n\n"
            "    times  gold -> predicted\n"
            "        1  a -> b\n");
  EXPECT_THAT(
      Output("ft-compat test-label m.bin - < test.txt"),
      HasSubstr("F1-Score : 0.857143  Precision : 0.750000  Recall : 1.000000   __label__b\n"));
  EXPECT_EQ(
      Output("gzip < test.txt | ft-eval m.bin - --json"),
      R"({"examples":4,"skipped":0,)"
      R"("unlabelled":0,"unknown_labels":0,"k":1,"precision":0.750000,"recall":0.750000,)"
      R"("f1":0.750000,"gold":4,"predicted":4,"hits":3,"macro_f1":0.428571,"labels":[)"
      R"({"label":"b","precision":0.750000,"recall":1.000000,"f1":0.857143,"gold":3,"predicted":4,"hits":3},)"
      R"({"label":"a","precision":null,"recall":0.000000,"f1":0.000000,"gold":1,"predicted":0,"hits":0}],)"
      R"("confusions":[{"gold":"a","predicted":"b","count":1}]})"
      "\n");
}

TEST_F(FtEval, AFailedGatePrintsItsReportAndLeavesNoFile) {
  const std::string gate = "ft-eval m.bin test.txt -o report.json --fail-under ";
  EXPECT_TRUE(Fails(gate + "0.76", "m.bin: precision is 0.75, under 0.76", 3));
  EXPECT_THAT(Shell(gate + "0.76").out,
              HasSubstr(R"("value":0.750000,"fail_under":0.76,"passed":false)"));
  EXPECT_THAT(Output(gate + "0.75; cat report.json"), HasSubstr(R"("passed":true)"));
  EXPECT_TRUE(Fails("ft-eval m.bin test.txt -o report.csv", "cannot write .csv", 2));
}

TEST_F(FtEval, ASkippedRecordCountsAgainstTheGate) {
  Write("odd.txt", "__label__b x\nx\n\n__label__b x\n__label__b x\n");
  EXPECT_TRUE(Fails("ft-eval m.bin odd.txt", "odd.txt:2: the line has no labels"));
  const std::string gate =
      "ft-eval m.bin odd.txt -q --on-error skip --max-skipped 1 --fail-under 0.9";
  EXPECT_TRUE(Fails(gate, "precision is 0.75 with the skipped records as failures", 3));
  EXPECT_THAT(Shell(gate).out, HasSubstr("skipped\t1\nprecision\t1.0000\npassed\tno\n"));
}

TEST_F(FtEval, ReportsAnyMetricAndTheThresholdThatGivesIt) {
  Write("test.txt", "__label__b x x x x\n__label__a x x\n__label__b x\n__label__b y\n");
  for (const auto& [metric, value] : {std::pair{"macro-f1", "0.333333"},
                                      {"recall:b", "0.666667"},
                                      {"precisionAtRecall:60:b", "0.666667"},
                                      {"recallAtPrecision:100:b", "0.333333"},
                                      {"precisionAtRecall:90", "0,"}}) {
    EXPECT_TRUE(Fails(fmt::format("ft-eval m.bin test.txt --fail-under 1 --metric {}", metric),
                      fmt::format("{} is {}", metric, value), 3));
  }
  for (const std::string fraction : {"recallAtPrecision:0.99", "precisionAtRecall:1:b"})
    EXPECT_TRUE(Fails("ft-eval m.bin test.txt --metric " + fraction, "takes a percentage", 2));
  const std::string threshold = Output(
      "ft-eval m.bin test.txt --metric recallAtPrecision:100:b | grep -A 1 ':b.0.3333' | awk "
      "'/^threshold/ { print $2 }'");
  EXPECT_THAT(Output("ft-eval m.bin test.txt --threshold " + threshold),
              HasSubstr("   1.0000  0.3333  0.5000         3          1  b\n"));
}

TEST_F(FtEval, UnknownLabelsAreMissesAndNegativeExamplesCount) {
  Write("odd.txt", "__label__b x\n__label__n\x1B[2J x\n");
  EXPECT_THAT(Output("ft-eval m.bin odd.txt"),
              testing::AllOf(HasSubstr("examples\t2\nP@1\t0.5000\nR@1\t0.5000\n"),
                             HasSubstr("1  n\\x1b[2J -> b")));
  EXPECT_TRUE(
      Fails("echo __label__new x | ft-eval m.bin -", "no line has a label that the model knows"));
  Write("negatives",
        "{\"t\":\"x\",\"l\":[\"b\"]}\n{\"t\":\"x\",\"l\":[]}\n{\"t\":\"y\",\"l\":[]}\n");
  EXPECT_THAT(Output("ft-eval m.bin negatives --field t --label-field l"),
              HasSubstr("examples\t3\nP@1\t0.3333\nR@1\t1.0000\n"));
  EXPECT_THAT(
      Output(R"(echo '{"t": "y", "l": ["a", "c"]}' | ft-eval m.bin - --field t --label-field l)"),
      HasSubstr("P@1\t1.0000\nR@1\t0.5000\n"));
}

}  // namespace
}  // namespace latent
