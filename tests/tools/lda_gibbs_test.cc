// lda-train --algorithm gibbs as a user runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

using GibbsToolTest = test::TopicsSandbox;

TEST_F(GibbsToolTest, FindsTheExamplesTopicsAndTheOtherToolsTakeThem) {
  Output("gzip <in.mm | lda-train - --vocab ids --topics 5 --algorithm gibbs -o m.lda");
  EXPECT_EQ(Output(SubjectsOf("m.lda")), kSubjects);
  EXPECT_EQ(Output("lda-infer m.lda in.mm | wc -l"),
            Output("grep -v % in.mm | sed -n '1s/ .*//p'"));
  EXPECT_THAT(Output("lda-eval m.lda --test in.mm"), HasSubstr("perplexity"));
}

TEST_F(GibbsToolTest, OneSeedGivesTheSameBytesOnAnyThreadsAndAfterAKill) {
  WritePlanted("big.mm", 1500);
  for (const std::string topics : {"8", "400"}) {
    Write("train",
          "exec lda-train big.mm --algorithm gibbs --sweeps 140 --alpha auto --eta auto "
          "--topics " +
              topics + " \"$@\"");
    Shell(R"(bash train --checkpoint state --checkpoint-every 0 --eval-every 1 -o resumed 2>log &
             until grep -qs 'sweep 21 ' log || ! kill -0 $!; do sleep 0.002; done
             kill -KILL $!; wait)");
    EXPECT_TRUE(Fails("bash train --checkpoint state --seed 1 -o out", "other options"));
    EXPECT_THAT(Shell("bash train --checkpoint state -v -j 3 -o resumed").err,
                HasSubstr("resuming"));
    Output("bash train -q -j 1 -o whole && cmp whole resumed && test ! -e state && rm log resumed");
    Output("bash train -q --seed 1 -o other && ! cmp -s whole other");
  }
}

// Had the order of the tokens changed, the saved topics would be no better than random ones.
TEST_F(GibbsToolTest, ResumesFromACheckpointOfEachVersion) {
  WritePlanted("big.mm", 300);
  const std::string train =
      "lda-train big.mm --topics 8 --algorithm gibbs --sweeps 60 --eval-every 1 ";
  // The second has two parts more than training would choose.
  for (const std::string version : {"1", "2"}) {
    Output("cp " + test::SourcePath("tests/formats/lda/version" + version + ".gibbs-checkpoint") +
           " state");
    const std::string log = Shell(train + "--checkpoint state -o m").err;
    ASSERT_THAT(log, HasSubstr("resuming from state after sweep 50"));
    const auto likelihood_at = [&](const std::string& sweep) {
      const std::string opening = "sweep " + sweep + " of 60: log-likelihood ";
      return std::stod(log.substr(log.find(opening) + opening.size()));
    };
    EXPECT_NEAR(likelihood_at("51"), likelihood_at("60"), 0.1) << version;
  }
}

TEST_F(GibbsToolTest, LearnsAnUnevenAlphaAndASmallEta) {
  Output(R"(for i in {1..400}; do
              if ((i % 10)); then echo aaa bbb ccc aaa bbb ccc; else echo xxx yyy zzz xxx yyy zzz; fi
            done | lda-corpus --max-df 1 -o two)");
  const test::Outcome outcome = Shell(
      "lda-train two.mm --vocab two_wordids.txt --topics 2 --algorithm gibbs --sweeps 200 "
      "--alpha auto --eta auto -v -o m.lda");
  const std::string eta = outcome.err.substr(outcome.err.rfind("eta is ") + 7);
  EXPECT_GT(std::stod(eta), 0.04) << outcome;  // Half of each topic's terms are equally likely.
  const std::string prior = "echo | lda-infer m.lda -q | cut -f3- | tr '\t' '\n' | sort -n";
  EXPECT_NEAR(std::stod(Output(prior)), 0.1, 0.03);
}

TEST_F(GibbsToolTest, ReportsTheLikelihoodWithoutChangingTheModel) {
  const std::string train = "lda-train in.mm --topics 5 --algorithm gibbs -o m ";
  EXPECT_THAT(Shell(train + "--sweeps 50 --eval-every 25").err,
              testing::ContainsRegex("sweep 25 of 50: log-likelihood -[0-9.]+ a token"));
  Output("mv m watched && " + train + "--sweeps 50 -q && cmp m watched");
}

TEST_F(GibbsToolTest, AddsDocumentsToAModelOfEitherAlgorithm) {
  Output(R"(lda-train in.mm --vocab ids --topics 5 -o old.lda
            for i in {1..50}; do echo quasar quasar orbit planet; done | lda-corpus --max-df 1 -o new
            lda-train new.mm --vocab new_wordids.txt --update old.lda --algorithm gibbs -o new.lda)");
  EXPECT_THAT(Output("lda-topics --top 3 new.lda | grep orbit"), HasSubstr("quasar"));
  EXPECT_EQ(TokensOf("new.lda"), TokensOf("old.lda") + 200);
}

TEST_F(GibbsToolTest, RefusesWhatItCannotSample) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  Write("tfidf.mm", banner + "3 4 2\n1 1 2\n3 2 0.25\n");
  std::string huge = banner + "9999 9999 9999\n";
  for (int i = 1; i <= 9999; ++i) huge += fmt::format("{0} {0} 1e9\n", i);
  Write("huge.mm", huge);
  Write("long.mm", banner + "1 3 3\n1 1 1e9\n1 2 1e9\n1 3 1e9\n");
  const std::string train = "lda-train --topics 5 -o out --algorithm gibbs ";
  EXPECT_TRUE(Fails(train + "tfidf.mm", "tfidf.mm: term 2 has the weight 0.25 in document 3"));
  EXPECT_TRUE(Fails(train + "long.mm", "document 1 has 3000000000 tokens"));
  EXPECT_TRUE(Fails(train + "huge.mm", "9999000000000 tokens in 5 topics would need"));
  EXPECT_TRUE(Fails("CUDA_VISIBLE_DEVICES= " + train + "in.mm --device cuda", "--device cuda: "));
  EXPECT_TRUE(Fails(train + "in.mm --passes 3", "--passes needs --algorithm vb", 2));
  EXPECT_TRUE(Fails(train + "in.mm --gpu-split documents", "needs --device cuda", 2));
  for (const std::string flag : {"--sweeps 9", "--device cuda"}) {
    EXPECT_TRUE(Fails("lda-train in.mm --topics 5 -o out " + flag, "needs --algorithm gibbs", 2));
  }
}

}  // namespace
}  // namespace latent
