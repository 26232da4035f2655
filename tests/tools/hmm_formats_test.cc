#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;
using HmmFormats = test::HmmSandbox;

TEST_F(HmmFormats, ReadsFastaHoweverItWasSaved) {
  for (const char* text : {">a\nGGCACTGAA\n>b\nNA\n", "\xEF\xBB\xBF>a\rggcac\rtgaa\r>b\rnA",
                           "\n; old style\n> a\tfirst > all\nGGC ACT\n\nGAA ;end\n>b\nNA\n\n",
                           ">a\r\nGGCACTGAA>b\r\nNA\r\n"}) {
    Write("in", text);
    for (const char* script : {"hmm-viterbi gc.json in", "gzip < in | hmm-viterbi gc.json -c 2",
                               "hmm-chunk in | hmm-viterbi gc.json"}) {
      EXPECT_EQ(Output(script + std::string(" --names")), "a\tH H H L L L L L L\nb\tL L\n") << text;
    }
  }
}

TEST_F(HmmFormats, TextMayOpenLikeFasta) {
  Write("signs.json", Model("[1]", "[[1]]", "[[0.5, 0.5]]", R"("symbols": [">", "<"], )"));
  EXPECT_EQ(Output("echo '> < >' | hmm-viterbi signs.json"), "0 0 0\n");
  EXPECT_EQ(Output("echo '> < >' | hmm-chunk --plain | hmm-chunk -u"), "> < >\n");
}

TEST_F(HmmFormats, TsvRepeatsEachTokenAsItWasSpelt) {
  Write("in", "\n normal \tx\ty\r\nvery \"odd\\\ndizzy\n\n \n\ncold");
  const char* expected =
      "normal\thealthy\nvery \"odd\\\thealthy\ndizzy\tfever\n\ncold\thealthy\n\n";
  const std::string decode = "hmm-viterbi health.json --unknown missing --format tsv";
  EXPECT_EQ(Output(decode + " --tokens in -c 2 -j 3"), expected);
  EXPECT_EQ(Output("hmm-chunk --tokens in | " + decode), expected);
  EXPECT_EQ(Output("echo 00,2.0 | hmm-viterbi numbered.json --format tsv"), "00\t0\n2.0\t1\n\n");
  EXPECT_EQ(Output(R"(printf '>a\ngN' | hmm-viterbi gc.json --format tsv | cut -f 1)"), "g\nN\n\n");
  EXPECT_EQ(
      Output(
          "hmm-chunk --tokens in | hmm-viterbi health.json --unknown missing --names | cut -f 1"),
      "in:2\nin:8\n");
}

TEST_F(HmmFormats, SymbolsMayHoldCommas) {
  Write("model.json", Model("[0.5, 0.5]", "[[0.5, 0.5], [0.5, 0.5]]", "[[1, 0], [0, 1]]",
                            R"("symbols": [",", "1,000"], )"));
  EXPECT_EQ(Output("echo 1,000 , , 1,000 , , , , , , | hmm-viterbi model.json"),
            "1 0 0 1 0 0 0 0 0 0\n");
  EXPECT_EQ(Output(R"(printf ',\n1,000\n' | hmm-viterbi model.json --tokens)"), "0 1\n");
}

TEST_F(HmmFormats, TokensSurviveChunking) {
  Write("in", "New York\n,\n\nis\n\n");
  Output("hmm-chunk --tokens in -o chunks");
  EXPECT_EQ(Output("hmm-chunk --unchunk --tokens chunks"), Read("in"));
  EXPECT_TRUE(Fails("hmm-chunk --unchunk chunks", "'New York' would read as several; --tokens"));
}

TEST_F(HmmFormats, PerOverridesWhatASequenceIs) {
  Write("ward/a", "normal\ncold dizzy\n");
  const std::string decode = "hmm-viterbi health.json --names ";
  EXPECT_EQ(Output(decode + "ward"), "a\thealthy healthy fever\n");
  EXPECT_EQ(Output(decode + "ward --per line"), "a:1\thealthy\na:2\thealthy fever\n");
  EXPECT_EQ(Output(decode + "ward/a --per file"), "ward/a\thealthy healthy fever\n");
  EXPECT_EQ(Output(decode + R"(--tokens --per file <<< $'normal\n\ndizzy')"),
            "stdin\thealthy fever\n");
}

TEST_F(HmmFormats, JoinedChunkFilesReadAsOne) {
  Output(
      R"(mkdir parts; hmm-chunk <<< 'normal cold dizzy' > parts/1; hmm-chunk < /dev/null > parts/2
            hmm-chunk <<< dizzy > parts/3; hmm-viterbi health.json parts/1 --format chunks > states)");
  EXPECT_EQ(Output("cat parts/* | hmm-viterbi health.json"), "healthy healthy fever\nfever\n");
  EXPECT_EQ(Output("hmm-viterbi health.json parts"), "healthy healthy fever\nfever\n");
  EXPECT_TRUE(Fails("cat parts/1 states | hmm-viterbi health.json -o out", "joins observed"));
}

TEST_F(HmmFormats, JsonLinesKeepNamesAndNumbersApart) {
  Write("ward/\"a\"\t", "normal dizzy");
  EXPECT_EQ(Output("hmm-viterbi health.json ward --format jsonl"),
            R"({"name":"\"a\"\u0009","states":["healthy","fever"]})"
            "\n");
  EXPECT_EQ(Output(R"(printf '0 0\n1\n' |
                      hmm-viterbi stuck.json --format jsonl --scores --per line --on-error skip --max-skipped 1 -q)"),
            R"({"name":"stdin:1","states":[0,0],"path_score":0,"log_likelihood":0})"
            "\n"
            R"({"name":"stdin:2","states":[],"path_score":null,"log_likelihood":null})"
            "\n");
  EXPECT_EQ(Output("echo 0 0 | hmm-viterbi stuck.json --format bed --scores"),
            "stdin:1\t0\t2\t0\n# stdin:1\tpath_score=0\tlog_likelihood=0\n");
}

// The posteriors are those of hmmlearn 0.3.3.
TEST_F(HmmFormats, EveryFormatHasAPlaceForConfidences) {
  const std::pair<std::string, std::string> cases[] = {
      {"text", "0 0 1\t0.87651. 0.62293. 0.78787.\n"},
      {"text --scores", "0 0 1\t0.87651. 0.62293. 0.78787.\t(-4.1917[0-9]*\t)?-3.3164[0-9]*\n"},
      {"tsv", "0\t0\t0.87651.\n1\t0\t0.62293.\n2\t1\t0.78787.\n\n"},
      {"bed", "stdin:1\t0\t2\t0\t750\nstdin:1\t2\t3\t1\t788\n"},
      {"jsonl", R"(.*"states":.0,0,1.,"confidences":.0.87651.,0.62293.,0.78787....)"},
      {"chunks | hmm-chunk -u", "0 0 1\n"},
  };
  for (const auto& [format, pattern] : cases) {
    EXPECT_THAT(Output("echo 0 1 2 | hmm-viterbi numbered.json --posterior --format " + format),
                MatchesRegex(pattern));
  }
}

TEST_F(HmmFormats, ASkippedSequenceKeepsItsPlace) {
  Write("text", "0\n0 0 x 0\n0 0 0 1\n0,,0\n0 " + std::string(200'000, '7') + " 0\n00 0\n");
  for (const std::string flags : {"", " -c 2 -j 3", " --posterior | cut -f 1"}) {
    const test::Outcome outcome =
        Shell("hmm-viterbi stuck.json text --on-error skip --max-skipped 1" + flags);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "0\n\n\n\n\n0 0\n");
    EXPECT_THAT(outcome.err, MatchesRegex(".*text:2: position 3: .*4.\n"));
  }
  EXPECT_EQ(Output("hmm-viterbi stuck.json text --on-error skip --max-skipped 1 -q --format tsv"),
            "0\t0\n\n\n\n\n\n00\t0\n0\t0\n\n");
}

TEST_F(HmmFormats, AnswersEachSentenceBeforeTheNextArrives) {
  EXPECT_EQ(Output(R"(coproc hmm-viterbi health.json --tokens -j 2
      for text in 'normal\ndizzy\n\n\n' 'dizzy\tx\n\nco' 'ld\n\n'; do
        printf "$text" >&"${COPROC[1]}"
        read -r -t 60 answer <&"${COPROC[0]}"
        echo "$answer"
      done)"),
            "healthy fever\nfever\nhealthy\n");
}

TEST_F(HmmFormats, LongLinesAndWaitingTokensStayWithinTheMemoryLimit) {
  if (!CanMeasureMemory()) GTEST_SKIP() << "needs GNU time, and no sanitizer";
  const std::string many = "head -c 70000000 /dev/zero | tr '\\0' A";
  const std::string decode = "hmm-viterbi -j 2 --max-memory 48M ";
  EXPECT_LT(PeakMegabytes(fmt::format("printf '>a '; {0}; echo; {0}", many),
                          decode + "gc.json --format bed"),
            48);
  EXPECT_EQ(Read("out"), "a\t0\t70000000\tL\n");
  EXPECT_LT(PeakMegabytes("printf 'A\\t'; " + many, decode + "gc.json --tokens"), 48);
  EXPECT_EQ(Read("out"), "L\n");
  EXPECT_LT(
      PeakMegabytes("yes A | head -c 900000 | bzip2 > part; for i in {1..40}; do cat part; done",
                    "hmm-viterbi -j 16 --max-memory 48M gc.json --per file --format bed"),
      48);

  Write("late.json", Model("[0.5, 0.5]", "[[1, 0], [0, 1]]", "[[0.5, 0.5, 0], [0.5, 0, 0.5]]"));
  EXPECT_LT(PeakMegabytes("yes $(printf %099d 0) | head -n 700000; echo 2",
                          decode + "late.json --tokens --format tsv"),
            48);
  EXPECT_EQ(Output("uniq -c out | xargs"), fmt::format("700000 {:099} 1 1 2 1 1\n", 0));
}

TEST_F(HmmFormats, TakesMahoutsModelAndFlags) {
  Write("observed/a", "0 1\n0 ");
  Write("b", "0 0");
  Output(R"(one='\x3f\xf0\0\0\0\0\0\0' zero='\0\0\0\0\0\0\0\0' shape='\0\0\0\3\0\0\0\2\0\0\0\2\3'
            half='\x3f\xe0\0\0\0\0\0\0'
            printf "$shape$one$zero$half$half$shape$half$half$zero$one\3\2$one$zero" > model
            hmm-chunk -i observed b -o in.chunks -c 2
            hmm-viterbi -i in.chunks -o out.chunks -m model --intermediate new/folder --chunksize 2 \
              --format chunks)");
  EXPECT_EQ(Output("hmm-chunk -unchunk -i out.chunks"), "0 1 1\n0 0\n");
  EXPECT_EQ(Output("hmm-chunk -u --input out.chunks --names"), "a\t0 1 1\nb\t0 0\n");
  EXPECT_EQ(Output("hmm-viterbi --model <(gzip < model) -i observed b b -im ."),
            "0 1 1\n0 0\n0 0\n");
  EXPECT_TRUE(Fails("hmm-viterbi <(head -c 50 model) b -o out", "truncated"));
}

TEST_F(HmmFormats, SkippingGivesTheCauseThatFailingWould) {
  for (const std::string feed :
       {R"(printf 'A\nA x\nz\n')", R"(printf 'A\nA,,C\nz\n')", R"(printf '>a\nA\n>b\nAZ\n>c\nE\n')",
        R"(printf 'A\nA x\nz\n' | hmm-chunk)"}) {
    std::string error = Shell(feed + " | hmm-viterbi gc.json").err;
    ASSERT_THAT(error, HasSubstr("position 2"));
    error.insert(error.find(' '), " warning:");
    error.insert(error.size() - 1, " (sequences skipped: 2)");
    const std::string skip = feed + " | hmm-viterbi gc.json --on-error skip --max-skipped 1 ";
    for (const char* flags : {"-j 1", "-j 3 -c 1", "--posterior"}) {
      EXPECT_EQ(Shell(skip + flags).err, error) << flags;
    }
  }
}

TEST_F(HmmFormats, SaysWhatIsWrong) {
  Write("in.fa", ">a\nAC\n>b c\nAC\nGZ\n");
  const std::pair<std::string, std::string> faults[] = {
      {"hmm-viterbi gc.json in.fa", "in.fa: sequence 'b', position 4: unknown symbol 'Z'"},
      {"hmm-viterbi mahout.json in.fa", "position 1: unknown symbol 'A'; name the model's"},
      {"echo ACGT | hmm-viterbi gc.json", "put a FASTA header above letters"},
      {"echo '0|1' | hmm-viterbi mahout.json", "'0|1'; separate symbols by spaces"},
      {"hmm-viterbi gc.json <(printf '>%099999d' 1)", "is longer than 4096 bytes"},
      {R"(printf '>a\nC\nAé' | hmm-chunk)", "line 3 holds '\\xc3', which is no letter of FASTA"},
      {R"(printf 'A\n\nC\nx\n' | hmm-viterbi gc.json --tokens)", "stdin:3: position 2: unknown"},
      {R"(printf 'A\n\tC\n' | hmm-chunk --tokens)", "position 2: a symbol is missing"},
      {"hmm-viterbi gc.json in.fa --max-memory 1.5MiB", "too little"},
      {"hmm-viterbi gc.json in.fa --temp-dir absent", "temporary file in absent"},
  };
  for (const auto& [script, cause] : faults) EXPECT_TRUE(Fails(script + " -o out", cause));

  const std::pair<std::string, std::string> misuses[] = {
      {"hmm-viterbi -i in.fa", "MODEL is required"},
      {"hmm-viterbi gc.json --format tsv --scores", "--scores needs"},
      {"hmm-viterbi gc.json --format bed --names", "--names needs"},
      {"hmm-viterbi gc.json --max-memory lots", "expected a size"},
      {"hmm-viterbi -m gc.json in.fa -o gc.json", "both an input and the output"},
      {"hmm-chunk -u --per file", "excludes"},
  };
  for (const auto& [script, cause] : misuses) EXPECT_TRUE(Fails(script, cause, 2));
}

}  // namespace
}  // namespace latent
