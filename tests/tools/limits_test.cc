// The limits of docs/limits.md, through the executables. A refusal names its limit, and comes
// within a cap on memory and time.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "formats/bytes.h"
#include "formats/lda/topic_model.h"
#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

using namespace std::string_literals;

class Limits : public test::HmmSandbox {
 protected:
  Limits() {
    Write("in.txt", "__label__a the cat\n__label__b le chat\n");
    Output("ft-train -input in.txt -output m -dim 2 -maxn 3 -bucket 300 -j 1");
  }

  // Gives the command five seconds and, unless a sanitizer owns the heap, so much address space.
  std::string Capped(std::string_view command, int megabytes = 200) const {
    const std::string memory = CanMeasureMemory() ? fmt::format("-v {}", megabytes << 10) : "";
    return fmt::format("ulimit -t {} {}; {} -j 1", megabytes / 40, memory, command);
  }

  void ExpectRefusal(std::string_view command, std::string_view cause, int status = 1) const {
    EXPECT_TRUE(Fails(Capped(command), cause, status));
  }

  // Writes "changed": `file` with these fields from `offset` on.
  void Change(std::string_view file, size_t offset, std::initializer_list<int32_t> values) const {
    const std::string_view bytes = formats::AsBytes(std::span(values));
    Write("changed", Read(file).replace(offset, bytes.size(), bytes));
  }

  void WriteMatrix(std::string_view lines) const {
    Write("in.mm", fmt::format("%%MatrixMarket matrix coordinate real general\n{}\n", lines));
  }
};

using SlowLimits = Limits;

TEST_F(Limits, OfFlags) {
  const std::string train = "ft-train -input in.txt -output new ";
  ExpectRefusal(train + "-dim 65537", "at most 65536", 2);
  ExpectRefusal(train + "-bucket 268435457", "at most 268435456", 2);
  ExpectRefusal(train + "-maxn 1025", "at most 1024", 2);
  ExpectRefusal(train + "-wordNgrams 1025", "at most 1024", 2);
  ExpectRefusal(train + "-maxn 3 -bucket 268435456 -dim 65536", "would need");
  WriteMatrix("1 1000000 1\n1 1 1");
  ExpectRefusal("lda-train in.mm -o new --topics 65536", "at most 65535", 2);
  ExpectRefusal("lda-train in.mm -o new --topics 65535", "would need");
  ExpectRefusal("lda-corpus in.txt -o new --max-terms 50000001", "at most 50000000", 2);
  ExpectRefusal("hmm-train in.txt --states 1048577", "at most 1048576", 2);
  EXPECT_TRUE(Fails(Capped("hmm-train in.txt --states 1048576", 600), "would need"));
}

TEST_F(Limits, OfAFastTextHeader) {
  const auto expect = [&](size_t offset, std::initializer_list<int32_t> values, const char* cause) {
    Change("m.bin", offset, values);
    ExpectRefusal("ft-predict changed in.txt", cause);
  };
  expect(8, {65'537}, "dimensions are more than the limit of 65536");
  expect(28, {1025}, "words in an n-gram are more than the limit of 1024");
  expect(48, {1025}, "characters in an n-gram are more than the limit of 1024");
  expect(64, {30'000'001, 1, 30'000'000}, "labels are more than the limit of 30000000");
  expect(64, {30'000'000, 30'000'000, 0}, "truncated");

  // A pruned model has no rows for most of its buckets, so its length does not vouch for them.
  Output("ft-quantize m.bin -cutoff 256 -o m.ftz");
  Change("m.ftz", 40, {INT32_MAX});
  ExpectRefusal("ft-predict changed in.txt", "buckets are more than the limit of 268435456");
  Change("m.ftz", 40, {1 << 28});
  EXPECT_THAT(Output(Capped("echo cat | ft-predict changed", 400)), testing::StartsWith("__label"));
}

TEST_F(Limits, OfJsonNesting) {
  const auto nest = [&](size_t depth) {
    Write("in.jsonl", R"({"text": "cat", "x": )" + std::string(depth - 1, '[') +
                          std::string(depth - 1, ']') + "}");
  };
  nest(256);
  EXPECT_THAT(Output("ft-predict m.bin in.jsonl --field text"), testing::HasSubstr("label"));
  for (const size_t depth : {257, 1'000'000}) {
    nest(depth);
    ExpectRefusal("ft-predict m.bin in.jsonl --field text", "nested more than 256 deep");
  }
  Write("deep.json", Model(std::string(100'000, '[') + std::string(100'000, ']'), "[]", "[]"));
  ExpectRefusal("hmm-sample deep.json", "'start' must be a list of numbers");
}

TEST_F(Limits, OfAMatrixHeader) {
  const std::string train = "lda-train in.mm --topics 2 -o new";
  WriteMatrix("4294967296 2 1\n1 1 1");
  ExpectRefusal(train, "more than the limit of 4294967295");
  WriteMatrix("1 50000001 1\n1 1 1");
  ExpectRefusal(train, "terms are more than the limit of 50000000");
  WriteMatrix("1 50000000 99999999999\n1 50000000 1");
  ExpectRefusal(train, "limit of 1048576 for so short a file");
  Write("ids", "0\tcat\n49999999\tdog\n");
  ExpectRefusal(train + " --vocab ids", "limit of 1048576 for so short a file");
  WriteMatrix("2 2 99999999999\n1 1 1");
  ExpectRefusal(train, "truncated");

  WriteMatrix("4294967295 2 2\n1 1 1\n4294967295 2 1");
  Output(Capped(train + " -q"));
  Output(Capped(train + " -q --algorithm gibbs"));
}

TEST_F(Limits, ALongerMatrixMayHaveMoreTerms) {
  WriteMatrix("100000 2000000 100000");
  Output("seq 100000 | awk '{ print $1, 20 * $1, 1 }' >>in.mm");
  Output("lda-train in.mm --topics 1 --passes 1 -q -o wide");
  WriteMatrix("1 2000000 1\n1 2000000 3");
  EXPECT_THAT(Output("lda-infer wide in.mm"), testing::HasSubstr("1\t3\t1"));
}

TEST_F(Limits, OfTopics) {
  const auto write = [&](uint32_t topics, uint32_t terms) {
    std::string bytes;
    formats::WriteTopicModel({.topics = topics, .terms = terms},
                             [&](std::string_view more) { bytes += more; });
    Write("model", bytes);
  };
  write(65'536, 1);
  ExpectRefusal("lda-infer model in.txt", "topics are more than the limit of 65535");
  write(1, 50'000'001);
  ExpectRefusal("lda-infer model in.txt", "terms are more than the limit of 50000000");
  write(65'535, 50'000'000);
  ExpectRefusal("lda-infer model in.txt", "wrong size");
  WriteMatrix("1000 1000000 1\n1 1 1");
  ExpectRefusal("lda-eval in.mm --test in.mm", "limit for so short a file");
}

TEST_F(Limits, OfStatesAndSymbols) {
  const auto expect = [&](const std::string& model, const char* cause) {
    Write("model", model);
    ExpectRefusal("hmm-viterbi model in.txt", cause);
  };
  const auto json = [](const char* keys) { return Model("[1]", "[[1]]", R"([{"0": 1}])", keys); };
  expect(json(R"("states": 1048577, )"), "states are more than the limit of 1048576");
  expect(json(R"("symbols": 16777217, )"), "symbols are more than the limit of 16777216");
  expect(json(R"("symbols": 16777216, )"), "limit of 1048576 for so short a file");
  expect("\0\0\0\x08\x7F\0\0\0\0\0\0\x01"s, "states are more than the limit of 1048576");
  expect("\0\0\0\x08\0\0\0\x01\x7F\0\0\0"s, "symbols are more than the limit of 16777216");
  expect("\0\0\0\x08\0\0\0\x01\x01\0\0\0"s, "limit of 1048576 for so short a file");

  Output(R"(seq 4097 | sed 's/.*/w&\tt&/' >tagged)");
  EXPECT_TRUE(Fails(Capped("hmm-train --tagged tagged", 600), "more than 4096 tags"));
  ExpectRefusal("printf '%05000d' 7 | hmm-chunk", "longer than 4096 bytes");
}

TEST_F(Limits, OfAChunkHeader) {
  const auto expect = [&](uint64_t size, const std::string& payload, const char* cause) {
    std::string frame = "CHNK";
    formats::AppendField(frame, size);
    formats::AppendField(frame, formats::Checksum(payload));
    formats::AppendField(frame, formats::Checksum(frame));
    Write("chunks", Output("hmm-chunk in.txt").substr(0, 20) + frame + payload);
    ExpectRefusal("hmm-chunk --unchunk chunks", cause);
  };
  expect(uint64_t{1} << 60, "", "truncated");
  expect(5, "\0\x81\x80\x80\x08"s, "symbols are more than the limit of 16777216");
}

TEST_F(SlowLimits, OfALine) {
  const std::string line = "head -c 1100M /dev/zero | tr '\\0' x";
  for (const char* tool :
       {"ft-predict m.bin", "ft-train -output new -input", "lda-corpus -o new"}) {
    EXPECT_TRUE(Fails(Capped(fmt::format("{} <({})", tool, line), 4000), "limit of 1024 MiB"));
  }
}

class FastTextMemory : public Limits {
 protected:
  void SetUp() override {
    if (!CanMeasureMemory()) GTEST_SKIP() << "needs GNU time, and no sanitizer";
  }
};

// The words would fill the cache, of 128 MiB for a thread, three times over.
TEST_F(FastTextMemory, PredictionIsBoundedWhenEveryWordIsNew) {
  Output("ft-train -input in.txt -output wide -dim 256 -minn 5 -maxn 5 -bucket 1000 -j 1");
  EXPECT_LT(PeakMegabytes("seq 400000 | paste - - - -", "ft-predict wide.bin -j 1"), 128 + 40);
  EXPECT_EQ(Output("wc -l <out"), "100000\n");
}

TEST_F(FastTextMemory, PredictionHoldsALongLineAFewTimes) {
  EXPECT_LT(PeakMegabytes("yes cat | tr '\\n' ' ' | head -c 16M", "ft-predict m.bin -j 1"),
            4 * 16 + 20);
  EXPECT_EQ(Output("wc -l <out"), "1\n");
}

TEST_F(FastTextMemory, TrainingTakesNoMoreForACorpusOnOneLine) {
  Output(
      "yes $(printf '%0500d %0499d' 1 2) | head -n 32000 >lines || true; tr '\\n' ' ' <lines "
      ">line");
  const auto train = [&](std::string_view input) {
    return PeakMegabytes(":",
                         fmt::format("ft-compat cbow -input {} -output new -dim 2 -maxn 0 -t 1 "
                                     "-epoch 1 -thread 1 -verbose 0",
                                     input));
  };
  const double for_lines = train("lines");
  EXPECT_LT(train("line"), for_lines + 8);
  EXPECT_EQ(Output("head -n 1 new.vec"), "2 2\n");  // No word was cut in two.
}

}  // namespace
}  // namespace latent
