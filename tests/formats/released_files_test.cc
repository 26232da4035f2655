// Files that a released version wrote still open, and give the answers that it gave. They lie in
// released/VERSION, and are never made again. The tests of lda-train resume its checkpoints.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::MatchesRegex;

class Release01 : public test::Sandbox {
 protected:
  Release01() { std::filesystem::copy(test::SourcePath("tests/formats/released/0.1.0"), Path("")); }
};

TEST_F(Release01, Classifiers) {
  EXPECT_EQ(Output(R"(for kind in bin f16 ftz int8; do
                        echo Der Zug und die Kinder | ft-predict classifier.$kind --prob --exact
                      done)"),
            "__label__de 0.999957\n__label__de 0.999957\n__label__de 0.999951\n"
            "__label__de 0.999958\n");
}

TEST_F(Release01, TopicModelsKeepTheirTopicsAndTheirTokenRules) {
  EXPECT_EQ(Output("lda-topics variational.lda --top 3; lda-topics gibbs.lda --top 3"),
            "0\t54.4%\tco i̇ki vitamin\n1\t45.6%\tsubway new york\n"
            "0\t55.0%\tsubway new york\n1\t45.0%\tco i̇ki won\n");
  Write("text", "CO2 B12 won't İki\nnew_york 2024 line\n");
  EXPECT_THAT(Output("lda-infer variational.lda text"),
              MatchesRegex("1\t3\t0.968[0-9]*\t0.031[0-9]*\n2\t3\t0.045[0-9]*\t0.954[0-9]*\n"));
}

TEST_F(Release01, ACorpusKeepsItsIdsAndItsTokenRules) {
  EXPECT_EQ(
      Output(
          "lda-infer gibbs.lda corpus.mm --ids corpus_docids.txt --format jsonl | cut -d , -f 1,2"),
      R"({"id":"a\u0009b","known_words":5
{"id":"=1","known_words":6
{"id":"3","known_words":5
{"id":"4","known_words":4
)");
  EXPECT_EQ(Output(R"(lda-train corpus.mm --vocab corpus_wordids.txt --topics 2 -o new.lda
                      echo "CO2 won't İki new_york" | lda-infer new.lda | cut -f 2)"),
            "5\n");
}

TEST_F(Release01, HiddenMarkovModels) {
  const auto decoded = [&](const std::string& model, const std::string& symbols) {
    return Output("echo " + symbols + " | hmm-viterbi --scores " + model);
  };
  EXPECT_THAT(decoded("names.json", "sun sun rain cloud rain"),
              MatchesRegex("0 0 1 1 1\t-5.80313565.*\t-5.78700318.*"));
  EXPECT_THAT(decoded("from_one.json", "1 2 3 3"),
              MatchesRegex("1 1 1 1\t-5.22863461.*\t-4.20751841.*"));
  EXPECT_THAT(decoded("numbers.json", "0 0 2 2"),
              MatchesRegex("0 0 1 1\t-2.78010335.*\t-2.77016225.*"));
  EXPECT_THAT(decoded("tagger.json", "The zebra runs ."),
              MatchesRegex("PROPN VERB DET PUNCT\t-10.2977760.*\t-7.27377225.*"));
}

TEST_F(Release01, ChunkFiles) {
  EXPECT_EQ(
      Output("for kind in decoded fasta observed; do hmm-chunk -u --names $kind.chunks; done"),
      "stdin:1\t0 1\nstdin:2\t\nstdin:3\t0\n"
      "one\tA C G T N N G C\nempty\t\ntwo\tG G C\n"
      "stdin:1\tsun rain\nstdin:2\t\nstdin:3\tcloud\n");
}

}  // namespace
}  // namespace latent
