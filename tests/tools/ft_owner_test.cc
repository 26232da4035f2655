// What the owner of a classifier does around training: classes, weights, folds and thresholds.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class FtOwner : public test::FastTextSandbox {
 protected:
  double Number(const std::string& script) const { return std::stod(Output(script)); }
  void ExpectSameModel(const std::string& flags, const std::string& other_flags) const {
    Output(fmt::format("ft-train -dim 8 -o a {}; ft-train -dim 8 -o b {}; cmp a.bin b.bin", flags,
                       other_flags));
  }
};

TEST_F(FtOwner, SeveralInputsAndClassesGiveTheModelOfOneLabelledFile) {
  Output(R"(printf 'good one\n\nfine __label__x two\n' >good; gzip <<<'bad three' >bad.gz
      printf '__label__very_good good one\n__label__very_good fine two\n__label__bad bad three\n' >joined
      printf 'text\ngood one\n""\nfine two\n' >good.csv; echo '{"text":"bad three"}' >bad.jsonl
      mkdir folder; printf 'good\none' >folder/1; echo fine two >folder/2; cat train.txt test.txt joined >all)");
  for (const char* good : {"good", "folder"})
    ExpectSameModel("-input joined",
                    fmt::format("--class 'very good={}' --class bad=bad.gz", good));
  ExpectSameModel("-input joined", "--class very_good=good.csv --class bad=bad.jsonl --field text");
  ExpectSameModel("-input all",
                  "-input train.txt -input test.txt --class very_good=good --class bad=bad.gz");
  EXPECT_EQ(Output("ft-eval a.bin all"),
            Output("ft-eval a.bin train.txt test.txt --class very_good=good --class bad=bad.gz"));

  EXPECT_TRUE(Fails("ft-train -o m --class a=good --class b=/dev/null",
                    "is empty, and so teaches nothing of 'b'"));
  EXPECT_TRUE(Fails("ft-train -o m --class a=good.csv --class b=good", "--field"));
  EXPECT_TRUE(Fails("ft-train -o m --class good", "expected LABEL=FILE", 2));
  EXPECT_TRUE(Fails("ft-train -o m", "--input or --class is required", 2));
  EXPECT_TRUE(Fails("ft-train -o m --class a=good --model cbow", "is for classifiers", 2));
}

TEST_F(FtOwner, TextIsPreparedAsFtPredictPreparesItAndLabelsAreNot) {
  Write("raw", "It's 5 O'CLOCK __label__Time-1\n__label__B ÉTÉ, été!\n");
  Write("clean", "__label__Time-1 its oclock\n__label__B été été\n");
  ExpectSameModel("-input clean", "-input raw --normalize");
  EXPECT_EQ(Output("ft-eval a.bin raw --normalize --mistakes /dev/null"),
            Output("ft-eval a.bin clean"));
  EXPECT_THAT(Output("echo __label__B ÉTÉ | ft-eval a.bin - --lowercase"),
              HasSubstr("P@1\t1.0000"));
}

TEST_F(FtOwner, WeightsChangeTheOddsOfTextsThatSayNothing) {
  Output("{ yes __label__a x | head -900; yes __label__b x | head -100; } >nine || true");
  const auto chance_of_b = [&](const std::string& flags) {
    return Number("ft-train -input nine -o m -dim 8 -epoch 30 -lr 0.1 " + flags +
                  "; echo x | ft-predict m.bin --labels b --prob | cut -d ' ' -f 2");
  };
  EXPECT_NEAR(chance_of_b(""), 0.1, 0.02);
  for (const std::string loss : {"softmax", "hs", "ova"})
    EXPECT_NEAR(chance_of_b("--balance -loss " + loss), 0.5, 0.05) << loss;
  EXPECT_NEAR(chance_of_b("--weight b=2.25"), 0.2, 0.03);
  EXPECT_NEAR(chance_of_b("--balance --weight a=0.25"), 0.8, 0.05);
  EXPECT_TRUE(Fails("ft-train -input nine -o m --weight c=2", "no label 'c'", 2));
  EXPECT_TRUE(Fails("ft-train -input nine -o m --balance --exact", "without --exact", 2));
}

TEST_F(FtOwner, BalancingFindsALabelOfVeryFewExamples) {
  Write("more", test::LabelledText(9000, 2, 3));
  Output(R"(grep -v ' __' more | awk '$1 == "__label__l0" || ++rare <= 8' >unequal
      grep -v ' __' more | grep l1 | tail -300 >rare)");
  const auto recall = [&](const std::string& flags) {
    return Number("ft-train -input unequal -o m -dim 8 -epoch 10 -lr 0.5 " + flags +
                  "; ft-eval m.bin rare | awk '/^P@1/ { print $2 }'");
  };
  EXPECT_GT(recall("--balance"), recall("") + 0.2);
}

TEST_F(FtOwner, FoldsTestEveryExampleOnceByAModelThatHasNotSeenItsText) {
  const std::string report = Output("ft-train -input train.txt -dim 8 --folds 3 -o folded --json");
  EXPECT_THAT(report, testing::ContainsRegex(R"("examples":1200,.*"k":1,"precision":0.[89])"));
  Output("ft-train -input train.txt -dim 8 -o whole; cmp whole.bin folded.bin");

  // These texts say nothing of their labels, except to a model that has seen a copy.
  Output(R"(seq 300 | awk '{ for (i = 0; i < 4; ++i) print "__label__" $1 % 3, "w" $1 }' >copies)");
  EXPECT_LT(Number("ft-train -input copies --folds 5 | awk '/^P@1/ { print $2 }'"), 0.4);
  EXPECT_TRUE(Fails("ft-train -input copies --folds 5 -o m --fail-under 0.9", "under 0.9", 3));
  EXPECT_TRUE(
      Fails("ft-train -input copies -o m --mistakes x.csv", "needs --folds or --holdout", 2));
  EXPECT_TRUE(Fails("ft-train -input copies --folds 5 -minCountLabel 399",
                    "copies, less fold 1: no label"));
  EXPECT_TRUE(Fails("ft-train -input copies", "--output is required", 2));
}

TEST_F(FtOwner, AHeldOutShareHasThatShareOfEachLabelAndIsNotTrainedOn) {
  Output(R"(seq 1000 | awk '{ print "__label__" ($1 % 20 ? "a" : "b"), "w" $1 }' >unequal
      ft-train -input unequal --holdout 0.2 -o m -dim 8 --report report.txt)");
  const double held_out = Number("awk '/^examples/ { print $2 }' report.txt");
  EXPECT_NEAR(held_out, 200, 3);
  EXPECT_NEAR(Number("awk '$6 == \"b\" { print $4 }' report.txt"), 10, 1);
  EXPECT_EQ(Number("ft-compat dump m.bin dict | grep -c '^w'"), 1000 - held_out);
}

TEST_F(FtOwner, FlippedLabelsComeFirstAmongTheMistakes) {
  Output(R"(awk 'BEGIN { print "key,y,text" } $2 !~ /^__/ && NF > 6 { y = substr($1, 11); $1 = ""
        flips = ++n % 25 == 0 && n <= 500
        print (flips ? "flipped" : "kept") NR "," (flips ? (y + 9) % 18 : y) "," $0 }' train.txt >t.csv
      ft-train -input t.csv --field text --label-field y --id-field key -dim 12 --folds 5 --mistakes m.csv >/dev/null)");
  EXPECT_THAT(Read("m.csv"),
              testing::StartsWith("file,id,label,label_score,predicted,score,text\nt.csv,flipped"));
  EXPECT_GE(Number("head -21 m.csv | grep -c flipped"), 18);
}

TEST_F(FtOwner, AMistakeNamesItsLineAndKeepsItsTextAsText) {
  Write("ab", "__label__a x\n__label__b y\n");
  Write("odd", "__label__a x\n\n__label__b =cmd() x\n__label__new y\n");
  Output("ft-train -input ab -o m; ft-eval m.bin odd --mistakes m.jsonl >/dev/null");
  EXPECT_THAT(
      Read("m.jsonl"),
      testing::MatchesRegex(
          R"(\{"file":"odd","id":4,"label":"new","label_score":0,"predicted":"b","score":0.9[0-9]*,"text":"y"\})"
          "\n"
          R"(\{"file":"odd","id":3,"label":"b","label_score":0.0[0-9]*,"predicted":"a",.*)"));
  EXPECT_THAT(Output("ft-eval m.bin odd --mistakes m.csv; cat m.csv"), HasSubstr("'=cmd() x"));
  EXPECT_EQ(Output("mkdir d; cp ab odd d; ft-eval m.bin d --mistakes - -o r | cut -f 1,2"),
            "file\tid\nd/odd\t4\nd/odd\t3\n");
  EXPECT_EQ(Output("ft-eval m.bin ab --threshold 1 --mistakes - -o r | wc -l"), "1\n");
}

TEST_F(FtOwner, SavedThresholdsGiveTheirPrecisionInFtEvalAndInAFilter) {
  Train("m", "-epoch 3");
  Output("ft-eval m.bin test.txt --precision 0.97 --save-thresholds t.yml >report");
  const std::string measured = Output(
      "ft-eval m.bin test.txt --thresholds t.yml | awk 'NF == 6 && NR > 7 && $5 > 0 { print $1, "
      "$2, $6 }'");
  EXPECT_EQ(Output("awk 'NF == 4 && $3 ~ /^[01]/ { print $1, $2, $4 }' report"), measured);
  EXPECT_GE(Number("sort -n <<<'" + measured + "' | awk 'NF { print $1; exit }'"), 0.97);
  const double passed = Number("ft-predict m.bin test.txt --thresholds t.yml | wc -l");
  EXPECT_THAT(passed, testing::AllOf(testing::Gt(100), testing::Lt(400)));
  EXPECT_THAT(Output("ft-eval m.bin test.txt --thresholds t.yml --json"),
              HasSubstr(fmt::format(R"("predicted":{},)", passed)));
  EXPECT_TRUE(Fails("ft-eval m.bin test.txt --save-thresholds t.csv", "cannot write .csv", 2));
}

TEST_F(FtOwner, EachOfSeveralLabelsIsListedByItsOwnThreshold) {
  Write("both", "__label__a __label__b __label__c x\n__label__a __label__c x\n");
  Write("t.yml", "b: 1.001\n");
  EXPECT_EQ(
      Output(
          R"(ft-train -input both -o m -loss ova; echo '{"t":"x"}' | ft-predict m.bin --field t -k -1 --thresholds t.yml |
                        grep -o '"label":"."' | sort | xargs)"),
      "label:a label:c\n");
}

TEST_F(FtOwner, ExplanationsAddUpToTheLogOdds) {
  Write("mood",
        "__label__up very good\n__label__down not good\n__label__up not bad\n__label__down very "
        "bad\n");
  for (const std::string flags : {"-loss softmax", "-loss hs", "-loss ova", "-minn 2 -maxn 3"}) {
    Output("ft-train -input mood -o m -wordNgrams 2 -bucket 50000 -epoch 60 -lr 0.5 " + flags);
    EXPECT_NEAR(Number(R"(echo not good good | ft-predict m.bin --prob --explain 99 | awk -F '\t' '{
          for (i = 2; i <= NF; ++i) sum += w[split($i, w, " ")]
          split($1, w, " "); print 1 / (1 + exp(-sum)) - w[2] }')"),
                0, flags == "-loss ova" ? 0.01 : 0.001)
        << flags;
  }
  EXPECT_THAT(Output("echo good | ft-predict m.bin --explain 99"),
              testing::AllOf(HasSubstr("\tgo* "), HasSubstr("\t*oo* "), HasSubstr("\t*od ")));
  Output("ft-train -input mood -o m -wordNgrams 2 -bucket 50000 -epoch 100 -lr 1");
  EXPECT_THAT(
      Output(
          R"(printf '{"t":"NOT good"}\n{"t":""}\n' | ft-predict m.bin --field t --lowercase --explain 1)"),
      testing::ContainsRegex(
          R"("label":"down".*"why":\[\{"feature":"not\+good","weight":[0-9.]+\}\]\}.*"why":null)"));
}

TEST_F(FtOwner, OneClassIsRefusedExceptInAnUpdate) {
  Output("echo good one >a; echo bad two >b; ft-train --class x=a --class y=b -o m");
  EXPECT_TRUE(Fails("ft-train --class x=a --class x=b -o out", "nothing to tell apart", 2));
  Output("ft-train --class x=a --update m.bin -o more");
}

TEST_F(FtOwner, KeepingAllGivesTheLabelsThatFtEvalCounts) {
  Output(R"(echo good one >a; echo bad two >b; echo so so >c
      ft-train --class x=a --class y=b --class z=c -o m
      printf 'x 1.001\ny 0.000001\nz 1.001\n' >limits; echo __label__y good one >t)");
  EXPECT_THAT(Output("ft-eval m.bin t -k -1 --thresholds limits"), HasSubstr("R@-1\t1.0000"));
  EXPECT_EQ(Output("ft-predict m.bin a -k -1 --thresholds limits --keep-all"), "__label__y\n");
  EXPECT_EQ(Output("cat a b | ft-predict m.bin --thresholds limits --keep-all"), "\n__label__y\n");
  EXPECT_THAT(Shell("ft-eval m.bin t --save-thresholds s.yml").err,
              HasSubstr("2 of the 3 labels have no test example"));
}

TEST_F(FtOwner, AFilterThatKeepsTooLittleFailsItsGate) {
  Output("echo good one >a; echo bad two >b; ft-train --class x=a --class y=b -o m; cat a b >both");
  EXPECT_EQ(Output("ft-predict m.bin both --keep x --min-kept 50%"), "good one\n");
  EXPECT_TRUE(Fails("ft-predict m.bin both --keep x --min-kept 0.51 -o out", "1 of 2", 3));
  EXPECT_TRUE(Fails("ft-predict m.bin --keep x --min-kept 1% -o out </dev/null", "0 of 0", 3));
  EXPECT_TRUE(Fails("ft-predict m.bin both --min-kept 1%", "needs a filter", 2));
}

TEST_F(FtOwner, TheMarksOfAMissingValueAreNoLabels) {
  const std::string train = "ft-train -input t.csv --field text --label-field label -o ";
  for (const std::string mark : {"NaN", "#N/A", "<NA>"}) {
    Write("t.csv", "text,label\nbread,1\ngoal,NA\ncake," + mark + "\n");
    EXPECT_TRUE(Fails(train + "out", "has no labels"));
    Output(train + "m --on-error skip --max-skipped 50% -q");
    EXPECT_EQ(Output("echo cake | ft-predict m.bin -k -1 | wc -w"), "2\n");
  }
}

}  // namespace
}  // namespace latent
