// --stats and --config, which every tool has.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "formats/json_record.h"
#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class RunReportTest : public test::Sandbox {
 protected:
  RunReportTest() {
    std::filesystem::copy(test::SourcePath("docs/examples"), Path(""));
    Output("lda-train hobbies.txt --topics 2 -o m.lda; ft-train -input languages.txt -output m");
  }

  std::string Reported(const std::string& key) const {
    const std::string json = Read("run.json");
    return std::string(formats::JsonRecordParser({key}).Parse(json)[0].raw);
  }

  std::string OutcomeOf(const std::string& script) const {
    const int status = Shell(script).status;
    EXPECT_EQ(Reported("status"), std::to_string(status)) << script;
    return Reported("outcome");
  }
};

TEST_F(RunReportTest, EveryToolCountsItsRecords) {
  const std::vector<std::tuple<std::string, int, int>> runs = {
      {"ft-train -input languages.txt -output n --folds 2", 48, 0},
      {"ft-predict m.bin hobbies.txt", 35, 35},
      {"ft-predict m.bin crawl.jsonl --field text --keep de", 23, 1},
      {"ft-filter crawl.jsonl --model a=m.bin -o kept/", 23, 23},
      {"ft-eval m.bin languages-test.txt", 12, 0},
      {"ft-quantize m.bin --rows f16 -o small", 0, 0},
      {"ft-vectors m.bin hobbies.txt --sentences", 35, 35},
      {"ft-compat predict m.bin hobbies.txt", 35, 35},
      {"lda-corpus hobbies.txt -o c", 35, 35},
      {"lda-train c.mm --topics 2 -o n.lda", 35, 0},
      {"lda-select hobbies.txt --topics 2 -o n.lda", 35, 0},
      {"lda-infer m.lda c.mm", 35, 35},
      {"lda-eval m.lda --test hobbies-test.txt", 10, 0},
      {"lda-topics m.lda --corpus hobbies.txt --json", 35, 0},
      {"lda-similar m.lda hobbies.txt --to 1 --top 3", 35, 3},
      {"lda-name m.lda 0=a -o n.lda", 0, 0},
      {"lda-diff m.lda m.lda", 0, 0},
      {"hmm-train --states 2 weather.txt", 4, 0},
      {"hmm-train --tagged tagged.tsv -o tagger.json", 10, 0},
      {"hmm-train quakes.csv --columns quakes --emission poisson --states 2 -o q.json", 107, 0},
      {"hmm-viterbi q.json quakes.csv --format csv", 107, 107},
      {"hmm-viterbi health.json symptoms.txt", 3, 3},
      {"hmm-eval tagger.json tagged.tsv", 10, 0},
      {"hmm-show health.json symptoms.txt", 3, 0},
      {"hmm-sample health.json --count 4", 0, 4},
      {"hmm-chunk symptoms.txt -o chunks", 3, 3},
      {"latent-info m.lda", 0, 0}};
  for (const auto& [command, read, written] : runs) {
    Output(command + " --stats run.json >/dev/null");
    EXPECT_THAT(command, testing::StartsWith(Reported("tool").substr(1, 6)));
    EXPECT_EQ(Reported("outcome"), "\"ok\"");
    EXPECT_EQ(Reported("records.read"), std::to_string(read)) << command;
    EXPECT_EQ(Reported("records.written"), std::to_string(written)) << command;
    EXPECT_TRUE(!CanMeasureMemory() || std::stod(Reported("peak_memory_bytes")) > 1e6);
  }
}

TEST_F(RunReportTest, CountsTheSkippedByCauseAndPrintsTheSame) {
  Write("bad.jsonl", Read("crawl.jsonl") + "{\n{}\n{\"text\": 1}\n{\"text\": \"\xFF\"}\n");
  for (const std::string tool : {"ft-predict m.bin", "lda-infer m.lda", "lda-corpus -o c",
                                 "ft-filter --model a=m.bin -o kept/"}) {
    const std::string command =
        tool + " bad.jsonl --field text --on-error skip -v --stats run.json";
    EXPECT_EQ(OutcomeOf(command), "\"bad-data\"");
    EXPECT_THAT(Shell(command + " --max-skipped 0.5").err,
                HasSubstr(" 4 skipped (encoding 1, syntax 1, field 2); "));
    EXPECT_EQ(Reported("skipped"), R"({"encoding": 1, "syntax": 1, "field": 2})") << tool;
    EXPECT_EQ(Reported("records.read"), "27");
    EXPECT_THAT(Read("run.json"), HasSubstr("skipped: 4)\"]"));
  }
}

TEST_F(RunReportTest, NamesTheKindOfFailure) {
  Write("flags", "stats = run.json\nseed = many\n");
  const std::vector<std::pair<std::string, std::string>> failures = {
      {"bad-usage", "lda-infer --nonsense $s"},
      {"missing-file", "ft-predict m.bin absent $s"},
      {"bad-usage", "hmm-sample health.json --config flags"},
      {"bad-data", "head -c 99 m.lda | lda-topics - $s"},
      {"no-data", "lda-train /dev/null --update m.lda -o m.lda $s"},
      {"bad-data", "gzip <hobbies.txt | head -c 99 | lda-infer m.lda $s"},
      {"no-data", "ft-train -input /dev/null -output n $s"},
      {"disk-full", "hmm-viterbi health.json symptoms.txt -o /dev/full $s"},
      {"out-of-memory", "lda-train hobbies.mm --topics 60000 --max-memory 17M -o n.lda $s"},
      {"gate-failed", "lda-eval m.lda --test hobbies-test.txt --fail-over 1 $s"},
      {"closed-pipe", "hmm-sample health.json -l 9999999 $s | head -c 1"}};
  for (const auto& [word, script] : failures) {
    if (word == "out-of-memory" && !CanMeasureMemory()) continue;
    EXPECT_EQ(OutcomeOf("s='--stats run.json'; " + script), '"' + word + '"') << script;
  }
}

TEST_F(RunReportTest, AKilledRunLeavesNoEarlierSuccess) {
  Output(R"(lda-topics m.lda --stats run.json >/dev/null; mkfifo waits; exec 2>log
            lda-infer m.lda waits --stats run.json & exec 3>waits; kill -9 $!; wait)");
  EXPECT_EQ(Reported("outcome"), "\"unfinished\"");
}

TEST_F(RunReportTest, TheReportDestroysNoOtherFile) {
  const std::string model = Read("health.json");
  EXPECT_TRUE(Fails("hmm-viterbi --stats health.json symptoms.txt", "not a JSON model"));
  EXPECT_TRUE(Fails("hmm-show health.json --stats health.json", "both an input", 2));
  EXPECT_TRUE(Fails("hmm-train --states 2 weather.txt -o health.json --stats health.json",
                    "two outputs", 2));
  EXPECT_EQ(Read("health.json"), model);
  EXPECT_TRUE(Fails("lda-infer m.lda --stats hobbies.txt hobbies-test.txt", "lack its value", 2));
  EXPECT_TRUE(Fails("hmm-show health.json -o new --stats ./new", "two outputs", 2));
  EXPECT_TRUE(Fails("hmm-show health.json -o new --stats absent/run.json", "cannot create"));
}

TEST_F(RunReportTest, AFileOfFlagsIsTheCommandLine) {
  Output("lda-train hobbies.txt --topics 2 --alpha 0.1,0.2 --batch --seed 3 -o typed");
  Write("flags",
        "\xEF\xBB\xBF# Settings\r\nseed = 1\r\n[ft-train]\r\nlr = 1\r\n\r\n[lda-train]  # Ours.\r\n"
        "--topics=9 # Too many.\r\nalpha = 0.1, 0.2\r\nbatch = True\r\nasync = false\r\n"
        "seed = 3\r\no = \"from a file\"\r\n");
  Output("lda-train hobbies.txt -topics 2 --config flags");
  EXPECT_EQ(Read("from a file"), Read("typed"));

  Write("fields", "field = [\"id\", \"text\"]\n");
  Write("one.csv", "id,text\nflour,butter\n");
  EXPECT_THAT(Output("lda-infer m.lda one.csv --config fields"), testing::StartsWith("1\t2\t"));
  EXPECT_THAT(Output("lda-infer m.lda one.csv --config fields --field text"),
              testing::StartsWith("1\t1\t"));
}

TEST_F(RunReportTest, AFileOfFlagsIsNeverMisread) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"topicz = 2", "unknown flag 'topicz'"},
      {"topics 2", "put = between"},
      {"[lda-trian]\ntopics = 2", "not the name of a tool"},
      {"field = \"a # b\"", "has a # in its value"},
      {"field = a#b", "has a # in its value"},
      {"field = [\"a\",", "not a whole line"},
      {"field =", "not a whole line"},
      {"checkpoint", "needs a value"},
      {"batch = maybe", "true or false"},
      {"config = flags", "cannot name another"}};
  for (const auto& [text, cause] : faults) {
    Write("flags", text);
    EXPECT_TRUE(Fails("lda-train hobbies.txt --topics 2 --config flags -o out", cause, 2)) << text;
  }
  Write("flags", "topics = 2");
  EXPECT_TRUE(Fails("lda-train hobbies.txt --config flags -o flags", "both an input", 2));
}

}  // namespace
}  // namespace latent
