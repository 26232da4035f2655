// lda-train-mpi under mpirun, on this machine. Skipped if it was not built.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class MpiTest : public test::TopicsSandbox {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(test::BuildPath("bin/lda-train-mpi")) || !HasProgram("mpirun")) {
      GTEST_SKIP() << "needs Open MPI";
    }
    // Open MPI leaks, and its use of epoll can print a warning while it aborts a job.
    Write("on", R"(ranks=$1; shift
      LSAN_OPTIONS=detect_leaks=0 EVENT_NOEPOLL=1 exec mpirun --quiet -n "$ranks" \
        --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader \
        --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 --mca odls_base_sigkill_timeout 0 \
        lda-train-mpi "$@" </dev/null)");
  }

  double PerplexityOf(const std::string& model) const {
    return std::stod(Output("lda-eval --test test.mm " + model + R"( | awk -F'\t' '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        NR == 2 { print $column["perplexity"] }')"));
  }

  // Cuts big.mm into part0.mm and so on, by documents.
  void WriteParts(int parts) const {
    Output(fmt::format(R"sh(for ((i = 0; i < {0}; i++)); do
        awk -v i=$i 'NR > 2 && $1 % {0} == i' big.mm >entries
        sizes=$(sed -n '2s/ [0-9]*$//p' big.mm)
        (head -1 big.mm; echo $sizes $(wc -l <entries); cat entries) >part$i.mm
      done; rm entries)sh",
                       parts));
  }
};

class MpiAlgorithmTest : public MpiTest, public testing::WithParamInterface<std::string> {
 protected:
  static std::string Flags() {
    static const std::map<std::string, std::string> flags = {
        {"PooledDocuments", "--passes 10 --chunksize 50"},
        {"SummedRows", "--passes 40 --chunksize 400"},
        {"Batch", "--passes 60 --batch"},
        {"Gibbs", "--algorithm gibbs --sweeps 100"}};
    return " --topics 16 " + flags.at(GetParam()) + " ";
  }
};

TEST_P(MpiAlgorithmTest, RanksFindAsGoodAModelAsOneProcess) {
  WritePlanted("big.mm", 1000);
  WritePlanted("test.mm", 200, 1);
  Output("lda-train big.mm -q -o alone" + Flags());
  for (const int ranks : {2, 4}) {
    Output(fmt::format("bash on {} big.mm -q -o shared {}", ranks, Flags()));
    EXPECT_LT(PerplexityOf("shared"), 1.02 * PerplexityOf("alone")) << ranks;
    EXPECT_EQ(TokensOf("shared"), 60'000);
  }
  Output("bash on 1 big.mm -q -o one" + Flags() + "&& cmp one alone");
}

TEST_P(MpiAlgorithmTest, AKilledRankEndsTheJobAndTheCheckpointResumesIt) {
  WritePlanted("big.mm", 6000);
  const std::string train = "bash on 2 big.mm --alpha auto --eta auto" + Flags();
  const test::Outcome killed =
      Shell(train + R"sh(--checkpoint state --checkpoint-every 0 -o resumed &
      until [[ -e state ]] || ! kill -0 $!; do sleep 0.001; done
      kill -KILL "$(pgrep -n -P $!)"; wait $!)sh");
  EXPECT_NE(killed.status, 0);
  EXPECT_THAT(Files(), testing::Not(testing::Contains("resumed")));
  EXPECT_THAT(Shell(train + "--checkpoint state -v -j 2 -o resumed").err, HasSubstr("resuming"));
  Output(train + "-q -j 1 -o whole && cmp whole resumed && test ! -e state");
}

INSTANTIATE_TEST_SUITE_P(Lda, MpiAlgorithmTest,
                         testing::Values("PooledDocuments", "SummedRows", "Batch", "Gibbs"),
                         [](const auto& each) { return each.param; });

TEST_F(MpiTest, EveryTokenIsCountedOnceHoweverTheFilesAndRanksCompare) {
  WritePlanted("big.mm", 1500);
  WriteParts(3);
  Output("gzip part1.mm; lda-train part* --topics 2 --passes 1 -q -o m");
  EXPECT_EQ(TokensOf("m"), 90'000);
  for (const int ranks : {2, 5}) {
    Output(
        fmt::format("bash on {} part* --topics 300 --algorithm gibbs --sweeps 3 -q -o m", ranks));
    EXPECT_EQ(TokensOf("m"), 90'000) << ranks;
  }
  // One line out of order, where no sample of the file will see it.
  Output("{ sed 700d big.mm; sed -n 700p big.mm; } | sed '40000{h;d};$G' >stray.mm");
  Output("bash on 3 stray.mm --topics 2 --passes 1 -q -o m");
  EXPECT_EQ(TokensOf("m"), 90'000);
}

TEST_F(MpiTest, RanksAgreeToGoOnUntilSettled) {
  const test::Outcome outcome = Shell(
      "bash on 2 in.mm --vocab ids --topics 5 --start random --offset 40000 --eval-every 330 -o m");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("update 330 of 430"));
}

TEST_F(MpiTest, ARankMayHaveNoDocuments) {
  Write("one.mm", "%%MatrixMarket matrix coordinate integer general\n1 3 2\n1 1 4\n1 3 1\n");
  for (const std::string flags : {"--chunksize 1 --passes 20", "--algorithm gibbs --sweeps 20"}) {
    Output("bash on 3 one.mm --topics 2 -q -o m " + flags);
    EXPECT_EQ(TokensOf("m"), 5);
  }
}

TEST_F(MpiTest, TakesADictionaryAndAddsToAModel) {
  Output("bash on 2 in.mm --vocab ids --topics 5 --algorithm gibbs -q -o old");
  EXPECT_EQ(Output(SubjectsOf("old")), kSubjects);
  Output(R"(for i in {1..50}; do echo orbit planet; ((i < 40)) || echo quasar quasar; done |
              lda-corpus --max-df 1 -o new
            bash on 2 new.mm --vocab new_wordids.txt --update old -q -o newer)");
  EXPECT_EQ(TokensOf("newer"), TokensOf("old") + 122);
}

TEST_F(MpiTest, ABadShardEndsTheJobWithOneErrorAndNoModel) {
  WritePlanted("big.mm", 1500);
  WriteParts(2);
  Output("sed -i '900s/ [0-9]*$/ x/' part1.mm; head -n -5 big.mm >short.mm");
  const std::string train = "bash on 2 --topics 5 -o out ";
  EXPECT_TRUE(Fails(train + "part0.mm part1.mm", "part1.mm:900"));
  EXPECT_TRUE(Fails(train + "part0.mm absent.mm", "absent.mm"));
  EXPECT_TRUE(Fails(train + "short.mm", "short.mm"));
  EXPECT_TRUE(Fails(train + "big.mm --async", "leave out --async", 2));
  EXPECT_TRUE(Fails(train + "-", "name a file", 2));
  EXPECT_TRUE(Fails(train + "big.mm --misspelt", "misspelt", 2));
  EXPECT_EQ(Output("bash on 3 --version | grep -c lda-train-mpi"), "1\n");
  EXPECT_THAT(Output("bash on 2 --help"), testing::ContainsRegex("Example:\n.*lda-train-mpi"));
}

TEST_F(MpiTest, RanksThatSeeDifferentFilesUnderOneNameAreRefused) {
  Output(R"(mkdir 0 1; sed -i '/^% /d' in.mm; cp in.mm ids 0; cp in.mm 0/wide.mm; cp in.mm 1
            sed 's/flour/flower/' ids >1/ids; awk 'NR == 2 { $2++ } 1' in.mm >1/wide.mm
            sed -i 's/lda-train-mpi/sh -c '\''cd $OMPI_COMM_WORLD_RANK; exec & "$@"'\'' - /' on)");
  EXPECT_TRUE(Fails("bash on 2 wide.mm --topics 2 -o out", "wide.mm: the ranks see different"));
  EXPECT_TRUE(Fails("bash on 2 in.mm --vocab ids --topics 2 -o out", "--vocab: the ranks see"));
}

TEST_F(MpiTest, ReadsTextAddsATopicAndReportsOnce) {
  Output(R"(set -e; for i in {1..20}; do echo flour oven; echo chord piano; done >past
            for i in {1..20}; do echo coffee brazil; echo oven flour; done >news
            bash on 3 past --topics 2 -o m
            bash on 3 news --update m --topics 3 -o m --stats run.json
            cp m before; bash on 2 news --update m -o m; cmp m before)");
  EXPECT_THAT(Output("lda-topics m --top 2 | tail -1"), HasSubstr("coffee"));
  EXPECT_THAT(Read("run.json"), HasSubstr(R"("read": 40,)"));
}

TEST_F(MpiTest, ALaterRankRefusesAShardWithOtherTermsThanTheModel) {
  Output(R"(sed -i '/^% /d' in.mm; lda-train in.mm --topics 2 --passes 1 -q -o old
            awk 'NR == 2 { $2 -= 1; $3 = 1 } NR <= 3' in.mm >narrow.mm)");
  EXPECT_TRUE(Fails("bash on 2 in.mm narrow.mm --update old -o out", "narrow.mm: it has"));
}

TEST_F(MpiTest, ShardsWithDifferentDictionariesAreRefused) {
  Output(R"(printf 'aaa bbb %d\n' {1..9} | lda-corpus --max-df 1 -o a
            printf 'ccc ddd %d\n' {1..9} | lda-corpus --max-df 1 -o b)");
  EXPECT_TRUE(Fails("bash on 2 a.mm b.mm --topics 2 -o out", "another dictionary"));
  EXPECT_TRUE(Fails("lda-train a.mm b.mm --topics 2 -o out", "another dictionary"));
}

}  // namespace
}  // namespace latent
