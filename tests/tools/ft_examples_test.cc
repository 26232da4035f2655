// How ft-train and ft-eval read labelled lines, JSON Lines, tables and folders.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

constexpr const char* kTrain = "ft-train -dim 4 -j 1 -output m -input in ";
constexpr const char* kFields = "--field t --label-field l ";

class FtExamples : public test::Sandbox {
 protected:
  std::string Model(std::string_view examples, const std::string& flags = "") const {
    Write("in", examples);
    Output(kTrain + flags);
    return Read("m.bin");
  }
  std::string Labels(std::string_view examples, const std::string& flags = "") const {
    Model(examples, flags);
    return Output("ft-compat dump m.bin dict | awk '$3 == \"label\" { print $1 }' | sort | xargs");
  }
  testing::AssertionResult Refuses(std::string_view examples, const std::string& flags,
                                   std::string_view cause) const {
    Write("in", examples);
    return Fails(kTrain + flags, cause);
  }
};

TEST_F(FtExamples, EveryFormatGivesTheModelOfTheSameLines) {
  const std::string expected = Model("__label__b_c x y z\n__label__7 z é\n__label__a y\n");
  EXPECT_TRUE(
      expected ==
      Model("\n__label__b_c\u00A0x y </s> z\r\n \n\uFEFF__label__7\u3000z é\n__label__a y"));
  EXPECT_TRUE(expected == Model(R"({"t": "x\ny </s> __label__q z", "l": ["b c"]})"
                                "\n\n"
                                R"({"t": "z \u00e9", "l": 7.0})"
                                "\n"
                                R"({"t": "y", "l": "__label__a"})",
                                kFields));
  EXPECT_TRUE(expected == Model("Export\nL;n;T\nb c;1;\"x\ny z\"\n;;\n7;2;z \xE9\na;3;y\n",
                                kFields + std::string("--encoding latin1")));
  EXPECT_TRUE(expected ==
              Model("u\tl\tt\nz\tb c\tx y\né\t7\tz\n\ta\ty\n", kFields + std::string("--field u")));
  Output(R"(mkdir parts; printf '__label__b_c x y z\n__label__7 z é\n' > parts/1
            echo '__label__a y' | gzip > parts/2.gz; ft-train -dim 4 -j 1 -output m -input parts)");
  EXPECT_TRUE(expected == Read("m.bin"));
}

TEST_F(FtExamples, AnExampleWithoutALabelIsRefusedOrSkipped) {
  const char* misspelt = "__label__a x\n__lable__b y\n__label__c z\n";
  EXPECT_TRUE(Refuses(misspelt, "", "in:2: the line has no labels"));
  EXPECT_TRUE(Refuses(misspelt, "--on-error skip", "1 of 3 lines are bad"));
  EXPECT_THAT(Shell(kTrain + std::string("--on-error skip --max-skipped 50%")).err,
              HasSubstr("lines skipped: 1"));
  const std::string skipped = Read("m.bin");
  EXPECT_TRUE(skipped == Model("__label__a x\n__label__c z\n"));
  EXPECT_TRUE(Refuses(R"({"t": "x", "l": null})", kFields, "in:1: the record has no labels"));
  EXPECT_TRUE(Refuses(R"({"t": "x", "l": []})", kFields, "with -loss ova"));
  EXPECT_TRUE(Refuses(R"({"t": "x", "l": [["a"]]})", kFields, "neither a label nor a list"));
  EXPECT_TRUE(Refuses("t,l\nx,a\ny,\n", kFields, "in:3: the record has no labels"));
  EXPECT_TRUE(Refuses("t,l\nx,a\n", "--field t", "--label-field"));
  EXPECT_TRUE(Refuses("__label__a K\xE4se\n", "", "--encoding"));
}

TEST_F(FtExamples, ALabelThatRunsOnIsRefusedUnlessItIsMeant) {
  for (const auto& [line, cause] :
       {std::pair{"__label__a,x y\n", "'__label__a,x' runs into the text"},
        {"__label__sport，球队\n", "runs into the text"},
        {"__label__a__label__b x\n", "runs into another"},
        {"__label__ a x\n", "is only the prefix"}}) {
    EXPECT_TRUE(Refuses(line, "", cause));
    Output("ft-compat supervised -input in -output compat -dim 2 -thread 1");
  }
  EXPECT_EQ(Labels("__label__Paris,TX x\n__label__b y\n", "--plain"),
            "__label__Paris,TX __label__b\n");
  Output("ft-eval m.bin in --fail-under 1");
  EXPECT_EQ(Labels("t,l\nx,\"Paris, TX\"\ny,US\nz,us\n", kFields),
            "__label__Paris,_TX __label__US __label__us\n");
  EXPECT_EQ(Output("printf 'x\\ny\\n' | ft-predict m.bin --keep '\"Paris, TX\"'"), "x\n");
}

TEST_F(FtExamples, LabelsThatWouldMergeAreRefusedButEqualNumbersAreOne) {
  EXPECT_TRUE(
      Refuses("t,l\nx,a b\ny,a_b\n", kFields, "the labels 'a b' and 'a_b' cannot be told apart"));
  EXPECT_TRUE(Refuses("t,l\nx,1\ny,1.0\n", kFields, "two spellings of one"));
  EXPECT_TRUE(Refuses("__label__\u00E9 x\n__label__e\u0301 y\n", "", "two spellings of one"));
  EXPECT_EQ(
      Labels("{\"t\":\"a\",\"l\":1}\n{\"t\":\"b\",\"l\":1.0}\n{\"t\":\"c\",\"l\":10}", kFields),
      "__label__1 __label__10\n");
  EXPECT_EQ(Labels("t,l\nx,1.0\ny,2.5\n", kFields), "__label__1.0 __label__2.5\n");
  Output(fmt::format(R"(echo '{{"t":"x","l":1.0}}' | ft-eval m.bin - {} --fail-under 1)", kFields));
}

TEST_F(FtExamples, ALabelIsFoundInAnySpelling) {
  Model("__label__\u00E9 x\n__label__b y\n");
  Write("test", "__label__e\u0301 x\n__label__new __label__new y\n");
  EXPECT_THAT(Output("ft-eval m.bin test"), HasSubstr("P@1\t0.5000\nR@1\t0.5000\n"));
  EXPECT_EQ(Output("printf 'x\\ny\\n' | ft-predict m.bin --keep e\u0301"), "x\n");
}

TEST_F(FtExamples, ExamplesWithoutWordsAreRefused) {
  EXPECT_TRUE(Refuses("t,l\n,a\n,b\n", kFields, "has no words"));
  EXPECT_TRUE(Refuses("__label__a x\n__label__b y\n", "-minCount 2", "lower -minCount"));
}

TEST_F(FtExamples, OneVsAllLearnsFromNegativeExamples) {
  Model("{\"t\":\"x\",\"l\":[\"a\"]}\n{\"t\":\"y\",\"l\":[]}\n",
        kFields + std::string("-loss ova"));
  EXPECT_EQ(Output("printf 'x\\ny\\n' | ft-predict m.bin --threshold 0.5"), "__label__a\n\n");
}

TEST_F(FtExamples, TheLabelPrefixIsTheModels) {
  Model("@en the house\n@es la casa\n", "-label @ -maxn 3 -bucket 500");
  EXPECT_EQ(Output("echo '@italian the house' | ft-predict m.bin --prob"),
            Output("echo 'the house' | ft-predict m.bin --prob"));
  EXPECT_EQ(Output("echo la casa | ft-predict m.bin --keep es"), "la casa\n");
  EXPECT_TRUE(
      Fails("echo @it casa | cat in - | ft-eval m.bin - --fail-under 0.9", "is 0.666667", 3));
  EXPECT_TRUE(Fails("ft-eval m.bin in --label-prefix __label__", "do not all start with", 2));
}

}  // namespace
}  // namespace latent
