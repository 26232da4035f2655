// hmm-viterbi --shard: whole sequences, balanced by length, whose outputs join into the single run.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "tests/support/shard_sandbox.h"

namespace latent {
namespace {

class HmmShards : public test::ShardSandbox {
 protected:
  HmmShards() {
    Write("m.json", R"({"symbols": ["A", "C", "G", "T"], "start": [0.5, 0.5],
                        "transition": [[0.8, 0.2], [0.3, 0.7]],
                        "emission": [[0.4, 0.1, 0.1, 0.4], [0.1, 0.5, 0.4, 0]]})");
  }

  // A few are empty, and a few long.
  std::string Symbols(std::string_view after_each) {
    std::string text;
    for (size_t left = random() % (random() % 20 == 0 ? 2000 : 12); left > 0; --left)
      (text += "ACGT"[random() % 4]) += after_each;
    return text;
  }

  // One of each length, a line each.
  void WriteLines(const std::string& name, const std::vector<size_t>& lengths) {
    std::string text;
    for (const size_t length : lengths) {
      for (size_t i = 0; i < length; ++i) (text += "ACGT"[random() % 4]) += ' ';
      text += '\n';
    }
    Write(name, text);
  }

  template <class Next>
  std::string RandomFilesOf(const Next& next) {
    return RandomFiles([&](size_t count) {
      std::string text;
      for (size_t i = 0; i < count; ++i) text += next();
      return text;
    });
  }
};

TEST_F(HmmShards, AnyInputsAreCoveredOnceAndKeepTheirNames) {
  constexpr std::array kFormats = {"--names --scores", "--format bed", "--format jsonl --posterior",
                                   "--format tsv", ""};
  for (size_t round = 0; round < 10; ++round) {
    const auto check = [&](const std::string& inputs) {
      ExpectAsOneRun(
          fmt::format("hmm-viterbi m.json {} {}", kFormats[round % kFormats.size()], inputs),
          2 + random() % 4);
    };
    check(RandomFilesOf([&] {
      return fmt::format(">s{} a>b\n{}", random(), Symbols(round % 2 == 0 ? "\n" : ""));
    }));
    check("--tokens" +
          RandomFilesOf([&] { return Symbols("\tx\n") + (random() % 2 == 0 ? "\n" : " \t\n"); }));
    const std::string lines = RandomFilesOf([&] { return Symbols(" ") + "\n"; });
    check(lines);
    Output(fmt::format("rm -rf folder; mkdir folder; cp {0} folder; hmm-chunk {0} -c {1} -o chunks",
                       lines, 1 + random() % 50));
    check("chunks folder");
  }
}

TEST_F(HmmShards, AShortFileMayLackItsLastLineEnd) {
  Write("two", "A C C A A C\nA A C C A C ");
  for (const uint32_t shards : {2, 3, 4, 5}) ExpectAsOneRun("hmm-viterbi m.json two", shards);
  Write("in", "A C\nC A\nA A C C A C");
  for (const std::string flags : {"", " --tokens --separator space"}) {
    for (const uint32_t shards : {2, 4, 5})
      ExpectAsOneRun("prlimit --cpu=2 hmm-viterbi m.json in" + flags, shards);
  }
}

TEST_F(HmmShards, TablesAndRecordsKeepTheirHeaderSeparatorAndEncoding) {
  std::string rows;
  for (int row = 0; row < 200; ++row) rows += fmt::format("é{};{}\n", row, Symbols(";"));
  Write("rows", rows);
  Output(R"(printf 'sep=;\nid;first day\n' | cat - rows | iconv -f utf-8 -t latin1 >table
            sed 's/;/,/; s/;/ /g; 1i id,bases' rows >records.csv)");
  for (const uint32_t shards : {3, 40}) {
    ExpectAsOneRun("hmm-viterbi m.json table --header --id-column --encoding latin1 --names",
                   shards);
  }
  ExpectAsOneRun("hmm-viterbi m.json records.csv --field bases --names", 3);
}

TEST_F(HmmShards, ChunkFilesAreEnteredThroughTheirIndexOrReadThrough) {
  std::vector<size_t> lengths(3000, 100);
  lengths[1000] = 600'000;
  WriteLines("lines", lengths);
  Output(R"(sed -i '1,2900s/T/A/g' lines; hmm-chunk lines -c 5000 -o chunks; gzip -1k chunks
            head -n 99 lines | hmm-chunk >small; cat small small >twice; cat small chunks >joined)");
  for (const char* file : {"chunks", "chunks.gz", "twice", "joined"})
    ExpectAsOneRun(fmt::format("hmm-viterbi m.json --names {}", file), 7);
  EXPECT_TRUE(
      Joined("hmm-viterbi m.json chunks --format chunks", 4, "| hmm-chunk --unchunk --names") ==
      Output("hmm-viterbi m.json chunks --names"));

  Output(
      "head -c -9 chunks >short; printf damage | dd of=chunks bs=1 seek=999 conv=notrunc "
      "status=none");
  EXPECT_TRUE(Fails("hmm-viterbi m.json short --shard 3/7", "short: truncated"));
  EXPECT_TRUE(Fails("hmm-viterbi m.json chunks --shard 0/7", "chunks: damaged"));
  EXPECT_NE(Output("hmm-viterbi m.json chunks --shard 19/20"), "");  // It never looks there.
}

TEST_F(HmmShards, ASequenceGoesToTheShardThatHasItsMiddle) {
  WriteLines("lines", {990, 990, 1010, 1010, 2000, 400, 400, 400, 400, 400});
  Output(R"(hmm-chunk lines -o chunks; gzip -k lines; sed 's/^/>\n/' lines >fasta
            mkdir folder; split -l 1 lines folder/)");
  for (const char* input : {"lines", "lines.gz", "chunks", "fasta", "folder"}) {
    EXPECT_EQ(Output(fmt::format(
                  "for i in 0 1 2 3; do hmm-viterbi m.json {} --shard $i/4 | wc -w; done", input)),
              "1980\n2020\n2000\n2000\n")
        << input;
  }
}

TEST_F(HmmShards, MessagesNameTheLineOfTheWholeFile) {
  WriteLines("lines", std::vector<size_t>(100, 5));
  Output("sed -i '91,$s/^/X /' lines");
  EXPECT_TRUE(
      Fails("hmm-viterbi m.json lines --shard 2/3", "lines:91: position 1: unknown symbol"));
  const std::string skip = "hmm-viterbi m.json lines --shard 19/20 --on-error skip";
  EXPECT_TRUE(Fails(skip + " -o out", "over --max-skipped"));
  const test::Outcome skipped = Shell(skip + " --max-skipped 1");
  EXPECT_EQ(skipped.status, 0);
  EXPECT_THAT(skipped.err, testing::ContainsRegex("lines:9[67]: position 1"));
  EXPECT_TRUE(Fails("hmm-viterbi m.json --shard 0/2", "a stream cannot", 2));
}

}  // namespace
}  // namespace latent
