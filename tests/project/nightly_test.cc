// docs/examples/nightly.mk, with no environment but the PATH, as under cron.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

class NightlyJob : public test::Sandbox {
 protected:
  void SetUp() override {
    if (!HasProgram("make")) GTEST_SKIP() << "make is not installed";
    std::filesystem::copy(test::SourcePath("docs/examples"), Path(""));
    Write("night", R"(exec env -i PATH="$PATH" make -s -f nightly.mk FIRST=yes "$@")");
    Output(R"(tail -15 hobbies.txt | awk '{ print "{\"id\":" NR ",\"text\":\"" $0 "\"}" }' >2.jsonl
              cp crawl.jsonl 1.jsonl)");
  }
};

TEST_F(NightlyJob, SurvivesBeingKilledAtAnyMoment) {
  Output(R"(signals=(KILL TERM KILL INT)
    for n in 1 2; do
      bash night CRAWL=$n.jsonl OUT=plain$n MODEL=plain.lda || exit
      # timeout kills the whole process group, and each try gets a little longer.
      for ((try = 1, ms = 1; ; ++try, ms += 2 + ms / 4)); do
        timeout -s ${signals[try % 4]} ${ms}e-3 bash night -j 4 CRAWL=$n.jsonl OUT=out$n && break
        for file in languages.ftz english.jsonl.zst topics.csv; do
          test ! -e out$n/$file || cmp out$n/$file plain$n/$file || exit
        done
        test $try -lt 45 || exit
      done 2>log
      test $try -gt 2 && cmp news.lda plain.lda && cmp {out,plain}$n/topics.csv || exit
      # As if it had died just after the update.
      rm out$n/topics.csv; bash night CRAWL=$n.jsonl OUT=out$n && cmp news.lda plain.lda || exit
      bash night -q CRAWL=$n.jsonl OUT=out$n || exit
    done)");
  EXPECT_EQ(Output("latent-info news.lda | grep -c ^run"), "2\n");
  EXPECT_EQ(Output("wc -l <out1/topics.csv"), "21\n");
}

TEST_F(NightlyJob, ASecondMakeCannotPassAGate) {
  Write("failing.txt", "__label__de The train leaves the station.\n");
  for (int run = 0; run < 2; ++run) {
    EXPECT_NE(Shell("bash night TEST=failing.txt").status, 0);
    EXPECT_THAT(Read("out/gate-bin.stats.json"), testing::HasSubstr("gate-failed"));
    EXPECT_FALSE(std::filesystem::exists(Path("out/languages.ftz")));
  }
  Output(R"(for i in {1..20}; do cat 1.jsonl; done >crawl.jsonl; bash night; cp news.lda before.lda
            seq -f '{"id": %g, "text": "The cheap pills are in the shop with the flour."}' 500 >spam.jsonl)");
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(Shell("bash night CRAWL=spam.jsonl OUT=spam").err, testing::HasSubstr("drift is"));
  EXPECT_TRUE(Read("news.lda") == Read("before.lda"));
}

TEST_F(NightlyJob, NeitherALostModelNorLostTextPasses) {
  EXPECT_THAT(Shell("bash night FIRST=no").err, testing::HasSubstr("news.lda: cannot open"));
  Output(R"({ head -1 1.jsonl; seq -f '{"id": %g, "text": null}' 50; } >nulls.jsonl)");
  EXPECT_THAT(Shell("bash night CRAWL=nulls.jsonl OUT=nulls").err, testing::HasSubstr("were kept"));
  EXPECT_FALSE(std::filesystem::exists(Path("news.lda")));
}

}  // namespace
}  // namespace latent
