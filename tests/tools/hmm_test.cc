#include <fmt/format.h>

#include <string>
#include <utility>

#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

constexpr const char* kSymptoms = "normal cold dizzy\n\ndizzy\n";
constexpr const char* kDiagnoses = "healthy healthy fever\n\nfever\n";

// A line of one-digit values, each `offset` less than the digit given.
std::string Line(std::string_view digits, int offset = 0) {
  std::string line;
  for (const char digit : digits) line += {static_cast<char>(digit - offset), ' '};
  line.back() = '\n';
  return line;
}

class HmmTools : public test::HmmSandbox {
 protected:
  HmmTools() { Write("days.txt", kSymptoms); }

  void ExpectAtEveryChunkSize(const std::string& model, const std::string& symbols,
                              const std::string& path) {
    Write("model.json", model);
    Write("in", symbols);
    Write("expected", path);
    Output(fmt::format(R"(for size in $(seq {}); do
        hmm-viterbi model.json in --chunk-size $size -j $((1 + size % 3)) | cmp - expected
      done
      for size in 1 2 5; do
        hmm-chunk in --chunk-size $size | hmm-viterbi model.json --chunk-size 4 --format chunks |
          hmm-chunk --unchunk | cmp - expected
      done)",
                       symbols.size() / 2 + 1));
  }
};

TEST_F(HmmTools, DecodesMahoutsTestModel) {
  ExpectAtEveryChunkSize(Read("mahout.json"), Line("1022001"), Line("2033002"));
}

TEST_F(HmmTools, DecodesWikipediasPatient) {
  ExpectAtEveryChunkSize(Read("health.json"), "normal cold dizzy\n", "healthy healthy fever\n");
}

// Durbin, Eddy, Krogh and Mitchison, Biological Sequence Analysis.
TEST_F(HmmTools, DecodesTheDishonestCasino) {
  std::string path(300, '0');
  for (const auto& [first, last] : {std::pair(49, 66), {79, 112}, {180, 192}, {271, 289}}) {
    std::fill(path.begin() + first - 1, path.begin() + last, '1');
  }
  ExpectAtEveryChunkSize(
      Model("[0.5, 0.5]", "[[0.95, 0.05], [0.1, 0.9]]",
            "[[0.167, 0.167, 0.167, 0.167, 0.167, 0.167], [0.1, 0.1, 0.1, 0.1, 0.1, 0.5]]"),
      Line("315116246446644245311321631164152133625144543631656626566666651166453132651"
           "245636664631636663162326455236266666625151631222555441666566563564324364131"
           "513465146353411126414626253356366163666466232534413661661163252562462255265"
           "252266435353336233121625364414432335163243633665562466662632666612355245242",
           1),
      Line(path));
}

// Eisner (2002). Day 27 is a true tie, which goes to state 0.
TEST_F(HmmTools, DecodesIceCreams) {
  ExpectAtEveryChunkSize(Read("ice.json"), Line("233232322313311121113121112332322", 1),
                         Line("111111111111100000000000000111111"));
}

TEST_F(HmmTools, DecodesGonzesGcContent) {
  ExpectAtEveryChunkSize(Model("[0.5, 0.5]", "[[0.5, 0.5], [0.4, 0.6]]",
                               "[[0.2, 0.3, 0.3, 0.2], [0.3, 0.2, 0.2, 0.3]]"),
                         Line("221013200"), Line("000111111"));
}

TEST_F(HmmTools, TheLastSymbolCanDecideMoreThanFitsInTheBacklogsMemory) {
  Write("model.json", Model("[0.5, 0.5]", "[[1, 0], [0, 1]]", "[[0.5, 0.5, 0], [0.5, 0, 0.5]]"));
  Output("head -c 3000000 /dev/zero | sed 's/\\x00/0 /g' > zeros");
  const std::string count = " | hmm-viterbi model.json | tr ' ' '\\n' | uniq -c | xargs";
  EXPECT_EQ(Output("echo 1 | cat zeros -" + count), "3000001 0\n");
  EXPECT_EQ(Output("echo 2 | cat zeros -" + count), "3000001 1\n");
  EXPECT_TRUE(Fails("TMPDIR=absent hmm-viterbi model.json zeros -o out", "temporary file"));
}

TEST_F(HmmTools, ReadsTextHoweverItWasSaved) {
  for (const char* text :
       {"normal,cold, dizzy,,\n,,,\ndizzy", " normal cold  dizzy \t\r\n\r\ndizzy\r\n",
        "\xEF\xBB\xBFnormal cold dizzy\r\rdizzy\r"}) {
    Write("in", text);
    EXPECT_EQ(Output("hmm-viterbi health.json in"), kDiagnoses) << text;
    EXPECT_EQ(Output("gzip < in | hmm-chunk | hmm-chunk --unchunk"), kSymptoms) << text;
  }
  EXPECT_EQ(Output(R"(printf 'normal\tcold dizzy\n\ndizzy' | hmm-viterbi health.json)"),
            kDiagnoses);
  EXPECT_EQ(Output("hmm-viterbi health.json < /dev/null"), "");
}

TEST_F(HmmTools, WordsSurviveAnyBufferBoundary) {
  Output("seq 200000 | paste -s -d ' ' > in; hmm-chunk in | hmm-chunk --unchunk | cmp - in");
}

TEST_F(HmmTools, NamesSurviveChunkingAndDecoding) {
  Write("one.txt", "cold\n");
  Write("ward/b\tc", "dizzy\ndizzy\n");
  Write("ward/a", "");
  Write("ward/.hidden", "junk");
  Output(R"(hmm-chunk days.txt one.txt ward - --chunk-size 2 -o in.gz <<< normal
            hmm-viterbi health.json in.gz --format chunks -o out.zst)");
  EXPECT_EQ(Output("hmm-chunk --unchunk out.zst --names"),
            "days.txt:1\thealthy healthy fever\ndays.txt:2\t\ndays.txt:3\tfever\n"
            "one.txt\thealthy\na\t\nb\\tc\tfever fever\nstdin:1\thealthy\n");
  Output(R"(hmm-viterbi health.json days.txt one.txt ward - --format chunks -j 3 <<< normal |
            cmp - <(hmm-viterbi health.json in.gz --format chunks -j 1))");
}

TEST_F(HmmTools, ReadsAndWritesVersionOneFiles) {
  std::filesystem::copy(test::SourcePath("tests/formats/hmm/version1.chunks"), Path("old"));
  EXPECT_EQ(Output("hmm-viterbi health.json old"), kDiagnoses);
  Output("hmm-chunk days.txt --chunk-size 2 | cmp - old");
}

TEST_F(HmmTools, AnswersEachLineBeforeTheNextArrives) {
  for (const int threads : {1, 3}) {
    EXPECT_EQ(Output(fmt::format(R"(coproc hmm-viterbi health.json --chunk-size 3 -j {}
        for text in 'normal cold dizzy\n' '\ndiz' 'zy\n'; do
          printf "$text" >&"${{COPROC[1]}}"
          read -r -t 60 answer <&"${{COPROC[0]}}"
          echo "$answer"
        done)",
                                 threads)),
              kDiagnoses);
  }
}

TEST_F(HmmTools, SaysWhereASequenceGoesWrong) {
  Write("bad.txt", "cold\nnormal cold sneezy\n");
  const std::pair<std::string, std::string> cases[] = {
      {"hmm-viterbi health.json bad.txt", "bad.txt:2: position 3: unknown symbol 'sneezy'"},
      {"hmm-chunk bad.txt --chunk-size 2 | hmm-viterbi health.json",
       "stdin: sequence 'bad.txt:2', position 3: unknown symbol 'sneezy'; the model has 'normal'"},
      {"echo 0 -1 | hmm-viterbi stuck.json",
       "position 2: unknown symbol '-1'; the model has 0 to 1"},
      {"echo 0 0 1 0 x | hmm-viterbi stuck.json", "stdin:1: position 3: impossible"},
      {"echo 0,,0 | hmm-chunk", "stdin:1: position 2: a symbol is missing"},
      {"hmm-chunk <(printf %099999d 1)", "is longer than 4096 bytes"},
  };
  for (const auto& [script, cause] : cases) EXPECT_TRUE(Fails(script + " -o out", cause));
  EXPECT_EQ(Shell("hmm-viterbi health.json bad.txt").out.substr(0, 8), "healthy\n");
  EXPECT_EQ(Shell("printf '0\\n1\\n' | hmm-viterbi stuck.json").out, "0\n");
}

TEST_F(HmmTools, RefusesMissingTruncatedAndWrongFiles) {
  Output(R"(hmm-chunk days.txt -o whole; head -c -1 whole > cut; head -c 3 whole > stub
            hmm-viterbi health.json whole --format chunks -o decoded; mkdir empty
            head -c 100 health.json > cut.json; sed 's/0.4, 0.6/.4, .6/' health.json > lax.json)");
  const std::pair<std::string, std::string> cases[] = {
      {"hmm-viterbi absent.json days.txt", "absent.json: cannot open"},
      {"hmm-viterbi cut.json days.txt", "truncated"},
      {"hmm-viterbi lax.json days.txt", "lax.json:6: 'transition' must be"},
      {"hmm-viterbi days.txt health.json", "days.txt: not a JSON model"},
      {"hmm-viterbi whole days.txt", "whole: this is a chunk file"},
      {"hmm-viterbi health.json days.txt absent", "absent: cannot open"},
      {"hmm-viterbi health.json cut", "cut: truncated"},
      {"hmm-viterbi health.json decoded", "decoded: holds decoded states"},
      {"hmm-chunk stub", "stub: truncated"},
      {"hmm-chunk empty", "empty: the folder has no files"},
      {"hmm-chunk $(command -v hmm-chunk)", "neither text nor a chunk file"},
      {"hmm-chunk --unchunk days.txt", "days.txt: not a chunk file"},
      {"hmm-chunk --unchunk cut", "cut: truncated"},
  };
  for (const auto& [script, cause] : cases) EXPECT_TRUE(Fails(script + " -o out", cause));
  EXPECT_TRUE(Fails("hmm-viterbi health.json . -o days.txt", "holds the output", 2));
  EXPECT_TRUE(Fails("hmm-chunk days.txt --names -o out", "--names needs --unchunk", 2));
  EXPECT_TRUE(Fails("hmm-viterbi health.json --chunk-size 0", "--chunk-size", 2));
}

}  // namespace
}  // namespace latent
