// --shard: joined in order, the shards' outputs are those of one run.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/shard_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class Shards : public test::ShardSandbox {
 protected:
  void TrainTopics() const {
    Output("lda-corpus train.txt -o c; lda-train c.mm --vocab c_wordids.txt --topics 3 -o m.lda");
  }
};

TEST_F(Shards, AnyTextInputsAreCoveredOnce) {
  Train("m", "");
  TrainTopics();
  const auto prose = [&](size_t lines) {
    return test::LabelledText(lines, 18, random()) + std::string(random() % 3, '\n');
  };
  for (int round = 0; round < 12; ++round) {
    const std::string files = RandomFiles(prose);
    ExpectAsOneRun("ft-predict m.bin --prob" + files, 2 + random() % 6);
    ExpectAsOneRun("lda-infer m.lda" + files, 2 + random() % 6);
  }
}

TEST_F(Shards, ACutMayFallOnAnyByte) {
  Train("m", "");
  Write("tiny",
        "\xEF\xBB\xBF"
        "ba\r\n\n\nka ki\nč");
  Write("empty", "");
  const std::string command = "ft-predict m.bin --prob empty tiny empty";
  ExpectAsOneRun(command, 19);
  ExpectAsOneRun(command, 25);
}

TEST_F(Shards, TheyAreBalancedEvenInOneArchive) {
  Train("m", "");
  Output("gzip -k train.txt");
  for (const std::string file : {"train.txt", "train.txt.gz"}) {
    const std::string lines = Output("ft-predict m.bin --shard 2/4 " + file + " | wc -l");
    EXPECT_NEAR(std::stoi(lines), 300, 30) << file;
  }
}

TEST_F(Shards, RecordsFoldersAndSideOutputsJoinToo) {
  Train("m", "");
  TrainTopics();
  Output(R"(awk '{ print (NR > 390 ? "broken" : "{\"id\":\"r" NR "\",\"t\":\"" $0 "\"}") }
                 NR % 9 == 0 { print "" }' test.txt >records
            mkdir -p folder/deep; split -l 50 test.txt folder/; : >folder/deep/empty)");
  ExpectAsOneRun("lda-infer m.lda test.txt folder test.txt --format jsonl", 7);
  ExpectAsOneRun("lda-infer m.lda folder", 12);
  // Each shard judges its own records, and the last has all the bad ones.
  const std::string skip = " --on-error skip --max-skipped 100% -q";
  ExpectAsOneRun("lda-infer m.lda records --field t" + skip, 5);
  ExpectAsOneRun("lda-infer m.lda records --field t --id-field id" + skip, 5);
  Output(R"(
    filter() { ft-predict m.bin records --field t --keep l0,l1 --on-error skip --max-skipped 100% -q "$@"; }
    filter --split-by-label all --rejects rejects
    for i in 0 1 2; do filter --shard $i/3 --split-by-label part$i --rejects rejects$i.gz; done
    cat rejects?.gz | gzip -d | cmp - rejects
    for label in l0 l1; do cat part?/$label.jsonl | cmp - all/$label.jsonl; done
    filter --shard 999/1000 --rejects last; grep -q broken last)");
}

TEST_F(Shards, AMatrixIsCutBetweenDocuments) {
  Write("train.txt", test::LabelledText(6000, 18, 1) + "\n\n");
  TrainTopics();
  Output(R"(test $(stat -c %s c.mm) -gt 300000; bzip2 -k c.mm
            { sed '/^[0-9]/q' c.mm; grep '^[0-9]' c.mm | tail -n +2 | sort -k 2,2n; } >by-term)");
  for (const char* input : {"c.mm", "c.mm.bz2 --ids c_docids.txt", "by-term --vocab c_wordids.txt"})
    ExpectAsOneRun(fmt::format("lda-infer m.lda {}", input), 3);

  Output("head -n -1 c.mm >short; sed '30000s/ / x/' c.mm >damaged");
  EXPECT_TRUE(Fails("lda-infer m.lda short --shard 2/3", "short: truncated"));
  EXPECT_TRUE(Fails("for i in 0 1 2; do lda-infer m.lda damaged --shard $i/3 || exit; done",
                    "damaged:30000: expected a column"));
}

TEST_F(Shards, MessagesNameTheLineOfTheWholeFile) {
  Train("m", "");
  Output(R"(sed 's/.*/{"t":"&"}/; 390s/^/?/' test.txt >records; gzip -k records
            sed '390s/^/\xFF/' test.txt >latin)");
  EXPECT_TRUE(Fails("ft-predict m.bin records --field t --shard 2/3 -o out", "records:390: "));
  EXPECT_TRUE(Fails("ft-predict m.bin records.gz --field t --shard 2/3", "records.gz:390: "));
  EXPECT_TRUE(Fails("ft-predict m.bin latin --shard 2/3", "latin:390: not valid"));
}

TEST_F(Shards, APlainFileIsSought) {
  Train("m", "");
  // A terabyte of holes, whose last shard has a thousand bytes.
  Output(R"(echo '{"t":""}' >huge; truncate -s 999999999900 huge
            printf '\n{"t":"ba"}\n?%087d\n' 0 >>huge)");
  const test::Outcome outcome =
      Shell("ft-predict m.bin huge --field t --shard 999999999/1000000000");
  EXPECT_THAT(outcome.out, testing::StartsWith(R"({"t":"ba","label":)"));
  EXPECT_THAT(outcome.err, HasSubstr("huge after byte 999999999901:2: "));
}

TEST_F(Shards, WhatCannotBeSplitOrJoinedIsRefused) {
  Train("m", "");
  TrainTopics();
  const std::string predict = "ft-predict m.bin test.txt --shard ";
  for (const char* wrong : {"3", "1/", "/2", "0/0", "-1/2", "1/2/3", "a/b"})
    EXPECT_TRUE(Fails(predict + wrong, "expected I/N", 2));
  EXPECT_TRUE(Fails(predict + "4/4", "the last of 4 is 3/4", 2));
  EXPECT_TRUE(Fails("ft-predict m.bin --shard 0/2 <test.txt", "stdin: a stream cannot", 2));
  EXPECT_TRUE(Fails("lda-infer m.lda <(cat c.mm) --shard 0/2", "a stream cannot", 2));
  EXPECT_TRUE(Fails("lda-infer m.lda c.mm --shard 0/2 --format mm", "use --format tsv", 2));
  EXPECT_TRUE(Fails(predict + "0/9 missing", "missing: cannot open"));
}

}  // namespace
}  // namespace latent
