// ft-filter on folders of shards: what it mirrors, and what a second run takes for finished.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <chrono>
#include <random>

#include "tests/support/filter_sandbox.h"
#include "tests/support/system_calls.h"

namespace latent {
namespace {

using testing::HasSubstr;

const std::string kRules = " --keep language=de,en ";
const std::string kJob = "crawl -o kept --rejects gone --stats stats.json" + kRules;

class FtFilterTree : public test::FilterSandbox {
 protected:
  // How many shards the run writes.
  int Written(const std::string& flags) const {
    const test::Outcome outcome = Shell(Filter(flags + " -v"));
    EXPECT_EQ(outcome.status, 0) << outcome;
    return std::stoi(
        outcome.err.substr(outcome.err.rfind(' ', outcome.err.find(" shards written") - 1)));
  }

  // That the trees and the totals are those of one run into new folders.
  void ExpectFresh(const std::string& rules = kRules) const {
    Output("rm -rf kept2 gone2; " +
           Filter("crawl -o kept2 --rejects gone2 --stats stats2.json -q" + rules));
    EXPECT_EQ(Tree("kept gone"), Tree("kept2 gone2"));
    EXPECT_EQ(Totals("stats.json"), Totals("stats2.json"));
  }

  // The report, without what differs from run to run.
  std::string Totals(const std::string& file) const {
    return Output("grep -vE '^  .(warnings|seconds|cpu_seconds|peak_memory_bytes)' " + file);
  }
};

TEST_F(FtFilterTree, OutputsMirrorNamesAndCompression) {
  Output(Filter(kJob));
  Output(Filter("all.jsonl -o one --rejects rest" + kRules));
  for (const auto& [folder, file] : {std::pair("kept", "one"), {"gone", "rest"}}) {
    EXPECT_EQ(Output(fmt::format(
                  "cd {}; cat 2024/a.jsonl; gzip -dc 2024/deep/b.jsonl.gz; zstd -dc "
                  "<2025/a.jsonl.zstd; bzip2 -dc 2025/empty.jsonl.bz2; find * -type f | wc -l",
                  folder)),
              Read(file) + "4\n");
  }
  EXPECT_THAT(
      Read("stats.json"),
      HasSubstr(R"({"read": 48, "written": 24, "skipped": 0, "kept": 24, "rejected": 24})"));
  EXPECT_EQ(
      Output(Filter(
          "crawl/2024/ crawl/2025 all.jsonl -o several; find several/* -type f | sort | xargs")),
      "several/2024/a.jsonl several/2024/deep/b.jsonl.gz several/2025/a.jsonl.zstd "
      "several/2025/empty.jsonl.bz2 several/all.jsonl\n");
}

TEST_F(FtFilterTree, ASplitKeepsTheNamesOfTheShards) {
  Output("echo '{\"text\": \"\"}' >>crawl/2024/a.jsonl; ulimit -n 24; " +
         Filter("crawl -o kept --split-by language -j 2"));
  EXPECT_EQ(Output("LC_ALL=C ls kept | xargs; find kept/de -type f | sort | xargs"),
            "@no-text de en es fr\n"
            "kept/de/2024/a.jsonl kept/de/2024/deep/b.jsonl.gz kept/de/2025/a.jsonl.zstd\n");
  EXPECT_EQ(Read("kept/de/2024/a.jsonl"), Output(Filter("crawl/2024/a.jsonl --keep language=de")));
  EXPECT_EQ(Written("crawl -o kept --split-by language"), 0);
  EXPECT_EQ(Written("crawl -o kept --split-by language --keep language=fr"), 4);
  EXPECT_EQ(Output("find kept/* -type f | cut -d / -f 2 | uniq"), "fr\n");
}

TEST_F(FtFilterTree, ASecondRunDoesOnlyWhatIsMissing) {
  EXPECT_EQ(Written(kJob), 4);
  const std::string look = "find kept/* gone/* -type f -printf '%p %i %T@\\n' | sort";
  const std::string before = Output(look);
  Output("touch language.bin crawl/2024/a.jsonl; cp -r crawl copy; rm -r crawl; mv copy crawl");
  EXPECT_EQ(Written(kJob + "-j 3 --on-error skip"), 0);
  EXPECT_EQ(Written("crawl -o kept --keep language=en --keep language=de"), 0);
  EXPECT_EQ(Output(look), before);

  Output(
      "rm gone/2024/a.jsonl; truncate -s -1 kept/2025/a.jsonl.zstd; cp all.jsonl crawl/new.jsonl");
  EXPECT_EQ(Written(kJob), 3);
  ExpectFresh();
}

TEST_F(FtFilterTree, OtherModelsRulesOrInputAreNeverTakenForCurrent) {
  Written(kJob);
  // Neither the size nor the time of the file changes.
  Output(
      "cd crawl/2024; cp -p a.jsonl ../../old; sed 's/train/brain/' ../../old >a.jsonl; touch -r "
      "../../old a.jsonl");
  EXPECT_EQ(Written(kJob), 1);
  ExpectFresh();

  Write("own", "de 0.95\n");
  std::string more;
  for (const char* flag :
       {"--min language=0.5", "--max language=0.999", "--min language:de=0.001",
        "--score language:de", "--thresholds language=own", "--prepare language=lowercase",
        "--under m", "--reason-name why", "--exact", "--model q=quality.bin", "--list q=0.1",
        "--lines language", "--drop language"}) {
    EXPECT_EQ(Written(kJob + (more += std::string(" ") + flag)), 4) << flag;
  }
  Write("own", "de 0.96\n");
  EXPECT_EQ(Written(kJob + more), 4);
  Output("printf x | dd of=quality.bin bs=1 seek=99999 conv=notrunc status=none");
  EXPECT_EQ(Written(kJob + more), 4);
  ExpectFresh(kRules + more);
}

TEST_F(FtFilterTree, NothingIsReplacedOrLeftThatWasMadeOfOtherFiles) {
  Output(Filter("crawl/2024/a.jsonl -o kept/; mkdir other; cp all.jsonl other/a.jsonl"));
  EXPECT_TRUE(Fails(Filter("other/a.jsonl -o kept"), "another file of that name", 2));
  Output(Filter("all.jsonl -o kept"));
  EXPECT_TRUE(
      Fails(Filter("other -o kept"), "kept/all.jsonl was made of a file that is not among", 2));
  EXPECT_EQ(Output(Filter("other -o kept --overwrite; ls kept; wc -l <kept/a.jsonl")),
            "a.jsonl\n48\n");

  EXPECT_TRUE(
      Fails(Filter("all.jsonl other/a.jsonl -o crawl/2024"), "a.jsonl exists, and no receipt", 2));
  EXPECT_EQ(Output("wc -l <crawl/2024/a.jsonl"), "10\n");
}

TEST_F(FtFilterTree, FoldersThatWouldMixAreRefused) {
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"crawl -o crawl/new/kept", "one holds the other"},
           {"crawl/2024 -o crawl", "one holds the other"},
           {"crawl -o kept --rejects kept/gone", "one holds the other"},
           {"crawl -o kept.jsonl.gz", "named like a file"},
           {"crawl", "name one with -o"},
           {"- -o kept/", "standard input has no name"},
           {"crawl/2024/a.jsonl crawl/2024/../2024/a.jsonl -o kept",
            "both be written as a.jsonl"}}) {
    EXPECT_TRUE(Fails(Filter(flags), cause, 2)) << flags;
  }
}

TEST_F(FtFilterTree, ADamagedShardIsAbsentAndCanBeSkipped) {
  Written(kJob);
  Output(
      "cp crawl/2024/deep/b.jsonl.gz whole; truncate -s -9 crawl/2024/deep/b.jsonl.gz; "
      "{ cat all.jsonl; echo '{'; } >crawl/one-bad.jsonl; echo '{\"text\": 1}' "
      ">crawl/all-bad.jsonl");
  EXPECT_EQ(Shell(Filter(kJob)).status, 1);
  for (int run = 0; run < 2; ++run) {
    const test::Outcome outcome = Shell(Filter(kJob + "--on-error skip"));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::MatchesRegex(".*b.jsonl.gz: truncated.*shards skipped: 2.*"
                                                   "one-bad.jsonl:49: .*records skipped: 1.*"));
    EXPECT_THAT(Read("stats.json"), HasSubstr(R"({"part": "0/1", "finished": 4, "damaged": 2})"));
    EXPECT_EQ(Output("find kept gone -name b.jsonl.gz -o -name 'all-bad*'"), "");
  }
  Output("mv whole crawl/2024/deep/b.jsonl.gz; rm crawl/all-bad.jsonl");
  EXPECT_THAT(Shell(Filter(kJob)).err, HasSubstr("one-bad.jsonl:49: "));
}

TEST_F(FtFilterTree, AMistakeThatMakesShardsUnreadableRemovesNothing) {
  Output("rm crawl/2025/empty.jsonl.bz2; " + Filter(kJob));
  const std::string before = Tree("kept gone");
  const std::string mistake = kJob + "--field body --on-error skip";
  EXPECT_TRUE(Fails(Filter(mistake), "3 of 3 shards cannot be read"));
  for (const char* part : {" --shard 0/2", " --shard 1/2"}) Shell(Filter(mistake + part));
  EXPECT_EQ(Tree("kept gone"), before);
  EXPECT_TRUE(Fails("true >crawl/2024/deep/b.jsonl.gz; " + Filter(kJob), "truncated"));
}

TEST_F(FtFilterTree, EachTreeOfRejectsAnswersForItself) {
  Written(kJob);
  const std::string elsewhere = "crawl -o kept --rejects other" + kRules;
  Output("mkdir -p other/2024; echo mine >other/2024/a.jsonl");
  EXPECT_THAT(Shell(Filter(elsewhere)).err, HasSubstr("other/2024/a.jsonl exists, and no receipt"));
  Output("rm -r other; sed -i s/train/brain/ crawl/2024/a.jsonl");
  EXPECT_EQ(Written(elsewhere), 4);
  EXPECT_EQ(Written(kJob), 1);
  EXPECT_EQ(Written("crawl -o kept --keep language=fr"), 4);
  EXPECT_EQ(Written(kJob), 4);
  ExpectFresh();
}

TEST_F(FtFilterTree, APatternChoosesTheShards) {
  Output("echo Read me >crawl/README.md");
  EXPECT_EQ(Written(kJob + "--include '*.jsonl*'"), 4);
  EXPECT_EQ(Written(kJob + "--include '2025/*,*.gz'"), 0);
  EXPECT_THAT(Read("stats.json"), HasSubstr(R"("finished": 3)"));
  EXPECT_TRUE(Fails(Filter(kJob + "--include '*.parquet'"), "no file matches", 2));
  EXPECT_TRUE(Fails(Filter("crawl -o kept --stats kept/2024/a.jsonl"), "is not the report", 2));
  Output("rm kept/2024/a.jsonl");
  EXPECT_TRUE(Fails(Filter("crawl -o kept --stats kept/2024/a.jsonl"), "named for two outputs", 2));
  Output("test ! -e kept/2024/a.jsonl");
}

TEST_F(FtFilterTree, OutputsMayBeTakenAwayAsTheyAppear) {
  Output(
      "mkdir kept away; for n in $(seq 200); do head -1 all.jsonl >crawl/$n.jsonl; done; " +
      Filter("crawl -o kept &") +
      "while kill -0 $! 2>/dev/null; do mv kept/*.jsonl away 2>/dev/null || true; done; wait $!");
  EXPECT_EQ(Output("find kept away -maxdepth 1 -name '*.jsonl' | wc -l"), "200\n");
}

TEST_F(FtFilterTree, AFullDiskIsNoDamagedShard) {
  const test::Outcome outcome = Shell("cat all.jsonl{,,,} >crawl/big.jsonl; ulimit -f 4; " +
                                      Filter(kJob + "--on-error skip"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("File too large"));
}

TEST_F(FtFilterTree, ManyProcessesShareOneFolder) {
  Output("for n in $(seq 20); do head -$n all.jsonl >crawl/$n.jsonl; done");
  int written = 0;
  for (int part = 0; part < 3; ++part) {
    const int own = Written(fmt::format("{} --shard {}/3", kJob, part));
    EXPECT_EQ(own, 8);
    written += own;
  }
  EXPECT_EQ(Written(kJob), 24 - written);
  ExpectFresh();

  // Even processes that were given the same shards write each one once.
  Output(fmt::format("rm -r kept gone; for n in 1 2 3 4; do {} 2>log$n & done; wait",
                     Filter(kJob + "-v")));
  EXPECT_EQ(Output("cat log? | awk '/shards written/ { sum += $2 } END { print sum }'"), "24\n");
  ExpectFresh();
}

TEST_F(FtFilterTree, AReceiptOfVersionOneIsRead) {
  Output(fmt::format("mkdir -p kept/.receipts; cp '{}' kept/.receipts/0; echo old >kept/old.jsonl",
                     test::SourcePath("tests/formats/version1.receipt")));
  EXPECT_TRUE(Fails(Filter("crawl -o kept"), "kept/old.jsonl was made of a file", 2));
}

class FtFilterKilling : public FtFilterTree {
 protected:
  // Half of the signals come at any time, and half with a system call that changes the trees. Each
  // run starts from the outputs of other rules, or from none.
  void KillAtRandom(int times) {
    if (!HasProgram("strace")) GTEST_SKIP() << "needs strace";
    if (Shell(test::Strace() + "true").status != 0) GTEST_SKIP() << "may not trace a process";
    Output(
        R"(for n in 1 2 3 4; do for i in $(seq $((n * 70))); do cat all.jsonl; done >big; zstd <big >crawl/$n.jsonl.zst; done)");
    std::mt19937 random(1);
    for (const std::string split : {"", " --split-by language"}) {
      const std::string job = Filter(kJob + split);
      Output("rm -rf kept gone; " +
             Filter("crawl -o kept --rejects gone --keep language=fr,en" + split));
      Output("rm -rf old; mkdir old; mv kept gone old");
      const auto start = std::chrono::steady_clock::now();
      Output(job);
      const std::chrono::duration<double> run_time = std::chrono::steady_clock::now() - start;
      const std::string whole = Tree("kept gone");
      const std::string stats = Totals("stats.json");
      const std::string either = whole + Tree("old/kept old/gone");
      for (int trial = 0; trial < times / 2 && !HasFailure(); ++trial) {
        Output(random() % 2 == 0 ? "rm -r kept gone stats.json" : "rm -r kept gone; cp -r old/* .");
        const std::string call =
            std::array{"linkat", "/^rename", "/^unlink", "fsync"}[random() % 4];
        const std::string killer =
            trial % 2 == 0 ? fmt::format("timeout -s KILL {:.4f} ",
                                         0.001 + run_time.count() * (random() % 100) / 100)
                           : test::Strace(fmt::format("-f -e 'inject={}:signal=KILL:when={}'", call,
                                                      1 + random() % 9));
        Shell(killer + job);
        ExpectWholeShards(either);
        Output(job);
        EXPECT_EQ(Tree("kept gone"), whole) << killer;
        EXPECT_EQ(Totals("stats.json"), stats) << killer;
      }
    }
  }

 private:
  void ExpectWholeShards(const std::string& known) const {
    Write("known", known);
    Output("mkdir -p kept gone");
    Write("left", Tree("kept gone"));
    EXPECT_EQ(Output("grep -v '/[.]' left | grep -vxFf known || true"), "");
  }
};

TEST_F(FtFilterKilling, AFewTimes) { KillAtRandom(8); }

using SlowFtFilterKilling = FtFilterKilling;
TEST_F(SlowFtFilterKilling, AHundredTimes) { KillAtRandom(100); }

}  // namespace
}  // namespace latent
