// latent-info, and what models record of how they were made.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "formats/json_record.h"
#include "tests/support/sandbox.h"

namespace latent {
namespace {

class LatentInfoTest : public test::Sandbox {
 protected:
  LatentInfoTest() { std::filesystem::copy(test::SourcePath("docs/examples"), Path("")); }

  std::string Info(const std::string& file, const std::string& key) const {
    const std::string json = Output("latent-info --json " + file);
    return std::string(formats::JsonRecordParser({key}).Parse(json)[0].text);
  }

  const std::string fixtures_ = test::SourcePath("tests/formats/");
};

TEST_F(LatentInfoTest, DescribesEveryKindOfFile) {
  const std::vector<std::array<std::string, 4>> files = {
      {"released/0.1.0/classifier.bin", "fasttext-model", "format_version", "12"},
      {"released/0.1.0/classifier.ftz", "fasttext-model", "rows", "quantised"},
      {"released/0.1.0/classifier.f16", "compact-model", "rows", "f16"},
      {"released/0.1.0/gibbs.lda", "topic-model", "provenance", "null"},
      {"released/0.1.0/corpus.mm", "matrix", "rows", "4"},
      {"released/0.1.0/corpus_wordids.txt", "dictionary", "terms", "9"},
      {"released/0.1.0/tagger.json", "hmm", "emission", "categorical"},
      {"released/0.1.0/decoded.chunks", "chunk-file", "content", "states"},
      {"lda/version1.vb-checkpoint", "lda-checkpoint", "format_version", "1"},
      {"fasttext/version1.checkpoint", "fasttext-checkpoint", "format_version", "1"},
      {"version1.receipt", "receipt", "format_version", "1"},
      // Never regenerate these three: they stand for files that users have stored.
      {"lda/version4.lda", "topic-model", "provenance.records", "10"},
      {"lda/version4.lda", "topic-model", "min_df", "3"},
      {"fasttext/version2.int8", "compact-model", "provenance.flags", "--rows int8"},
      {"hmm/with_provenance.json", "hmm", "provenance.flags", "--states 2 --seed 1"}};
  for (const auto& [file, kind, key, value] : files) {
    EXPECT_EQ(Info(fixtures_ + file, "kind"), kind);
    EXPECT_EQ(Info("- < <(gzip <" + fixtures_ + file + ")", key), value) << file;
  }
  Output("latent-info health.json --stats run.json -o out; echo 1 2 >m.vec; echo a 1 2 >>m.vec");
  EXPECT_EQ(Info("run.json", "outcome"), "ok");
  EXPECT_EQ(Info("m.vec", "dim"), "2");
  EXPECT_TRUE(Fails("latent-info hobbies.txt", "hobbies.txt: not a model"));
  EXPECT_TRUE(Fails("head -c 300 " + fixtures_ + "lda/version4.lda | latent-info -", "truncated"));
}

TEST_F(LatentInfoTest, AModelNamesItsParent) {
  Output(R"(set -e
    lda-train hobbies.txt --topics 3 -o a.lda; lda-train hobbies-test.txt --update a.lda -o b.lda
    lda-train hobbies.txt --init b.lda -o c.lda
    hmm-train --states 2 weather.txt -o a.json; hmm-train --init a.json weather.txt -o b.json
    ft-train -input languages.txt -output a; ft-quantize a.bin --rows int8 -o b.int8)");
  for (const auto& [parent, child] : std::vector<std::pair<std::string, std::string>>{
           {"a.lda", "b.lda"}, {"b.lda", "c.lda"}, {"a.json", "b.json"}, {"a.bin", "b.int8"}})
    EXPECT_EQ(Info(child, "provenance.parent"), Info(parent, "checksum"));
  EXPECT_EQ(Info("a.lda", "provenance.parent"), "null");
  EXPECT_EQ(Info("a.lda", "checksum"),
            Output("gzip <a.lda | tail -c 8 | od -An -N4 -tx4 | tr -d ' \\n'"));
}

TEST_F(LatentInfoTest, TheRecordedFlagsMakeTheModelAgain) {
  for (const auto& [train, flags] : std::vector<std::pair<std::string, std::string>>{
           {"lda-train hobbies.txt",
            "-topics 3 --alpha auto --eta 0.3 --batch --passes 4 --seed 2 --max-terms 20 "
            "--language en --stem"},
           {"lda-train hobbies.txt", "--algorithm gibbs --topics 2 --alpha 0.1,0.3 --sweeps 9"},
           {"hmm-train weather.txt", "--states 1-3 --fixed start --pseudocount 2 --restarts 2"},
           {"hmm-train quakes.csv --columns quakes",
            "--emission gaussian --covariance tied --states 2"}}) {
    Output(fmt::format("{} -o first -j 1 {}", train, flags));
    Output(train + " -o second -j 3 " + Info("first", "provenance.flags"));
    EXPECT_EQ(Read("first"), Read("second")) << flags;
  }
}

TEST_F(LatentInfoTest, TheChecksumsFollowTheDataAndNotItsForm) {
  for (const auto& [train, input, role] :
       std::vector<std::array<std::string, 3>>{{"lda-train --topics 2", "hobbies.txt", "documents"},
                                               {"hmm-train --states 2", "weather.txt", "sequences"},
                                               {"hmm-train --tagged", "tagged.tsv", "sentences"}}) {
    Output(fmt::format(R"({0} $PWD/{1} -o named; sed 's/$/\r/' {1} | gzip | {0} - -o piped
                          tail -n +2 {1} | {0} - -o less)",
                       train, input));
    EXPECT_EQ(Read("named"), Read("piped"));
    EXPECT_NE(Info("named", "provenance.inputs." + role),
              Info("less", "provenance.inputs." + role));
  }
}

}  // namespace
}  // namespace latent
