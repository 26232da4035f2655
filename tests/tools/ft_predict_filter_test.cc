// ft-predict as a corpus filter.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <deque>

#include "formats/fasttext/fasttext_model.h"
#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

// Gives the word "7" the label at index 7: both point the same way around a circle.
std::string ModelOfNumbers(const std::vector<std::string>& labels) {
  formats::FastTextModel model{.settings = {.dim = 2, .bucket = 0}};
  std::deque<std::string> texts;
  std::vector<float> rows;
  for (size_t i = 0; i < labels.size(); ++i) {
    model.words.push_back({texts.emplace_back(std::to_string(i)), 1});
    model.labels.push_back({texts.emplace_back("__label__" + labels[i]), 1});
    const float angle = 6.28F * i / labels.size();
    rows.insert(rows.end(), {1000 * std::cos(angle), 1000 * std::sin(angle)});
  }
  model.input = model.output = formats::DenseMatrix{static_cast<int64_t>(labels.size()), 2,
                                                    formats::AsBytes(std::span(rows))};
  std::string bytes;
  formats::WriteFastTextModel(model, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

// m.bin knows four languages, under GlotLID's names.
class FtPredictFilter : public test::Sandbox {
 protected:
  FtPredictFilter() {
    Output(
        fmt::format("sed 's/_en /_eng_Latn /; s/_de /_deu_Latn /; s/_fr /_srp_Latn /; s/_es "
                    "/_srp_Cyrl /' '{}' > train.txt\n"
                    "cut -d ' ' -f 2- train.txt > lines.txt",
                    test::SourcePath("docs/examples/languages.txt")));
    Train("m", "");
  }

  void Train(const std::string& name, const std::string& flags) const {
    Output(
        fmt::format("ft-train -input train.txt -output {} -thread 1 -minn 2 -maxn 4 -dim 16 "
                    "-bucket 9000 -epoch 100 -lr 1 {}",
                    name, flags));
  }

  // The score that is printed for the text's top label, or for the first that `flags` let through.
  std::string Score(const std::string& text, const std::string& flags = "",
                    const char* model = "m.bin") const {
    Write("one.txt", text);
    return Output(fmt::format("ft-predict {} one.txt --prob {} | cut -d ' ' -f 2 | tr -d '\\n'",
                              model, flags));
  }
};

TEST_F(FtPredictFilter, ARecordKeepsItsBytesAndGainsALabel) {
  Write("in.jsonl",
        R"({ "id": 624430012345678901, "m": {"text": "The\nDas ist ein Haus </s> \u00fcber"} } )"
        "\r\n\n"
        R"({"id": "a\tb", "m": {"text": null}})"
        "\n"
        R"({"id": 1.50, "m": {"text": " "}})");
  const std::string score = Score("The Das ist ein Haus </s> über");
  EXPECT_EQ(
      Output("ft-predict m.bin in.jsonl --field m.text"),
      R"({ "id": 624430012345678901, "m": {"text": "The\nDas ist ein Haus </s> \u00fcber"} ,"label":"deu_Latn","score":)" +
          score +
          "} \r\n"
          R"({"id": "a\tb", "m": {"text": null},"label":null,"score":null})"
          "\n"
          R"({"id": 1.50, "m": {"text": " "},"label":null,"score":null})"
          "\n");
  EXPECT_EQ(Output("ft-predict m.bin in.jsonl --field m.text --id-field id --label-name lang "
                   "--score-name p"),
            R"({"id":624430012345678901,"lang":"deu_Latn","p":)" + score +
                "}\n"
                R"({"id":"a\tb","lang":null,"p":null})"
                "\n"
                R"({"id":1.50,"lang":null,"p":null})"
                "\n");
  EXPECT_THAT(
      Output("ft-predict m.bin in.jsonl --field m.text --id-field id -k 2 | sed -n 1,2p"),
      testing::MatchesRegex(
          R"(\{"id":[0-9]+,"labels":\[\{"label":"deu_Latn","score":)" + score +
          R"(\},\{"label":"[^"]+","score":[0-9.e-]+\}\]\}.\{"id":"a.tb","labels":null\}.)"));
}

TEST_F(FtPredictFilter, BadRecordsFailOrAreSkippedAndKept) {
  Write("in.jsonl",
        "{\"t\": \"Haus\"}\n{\"t\": \"cut\n{\"u\": 1}\n{\"t\": 5}\n{\"t\": \"house\"}\n");
  EXPECT_TRUE(Fails("ft-predict m.bin in.jsonl --field t -o out", "in.jsonl:2: not valid JSON"));
  EXPECT_TRUE(Fails("ft-predict m.bin in.jsonl --field text -o out",
                    "in.jsonl:1: the record has no field 'text'"));
  EXPECT_TRUE(Fails("ft-predict m.bin lines.txt --field t -o out",
                    "lines.txt: neither JSON Lines nor a table"));
  EXPECT_TRUE(
      Fails("ft-predict m.bin in.jsonl --field t --label-name t", "already has a field 't'"));
  EXPECT_TRUE(Fails("ft-predict m.bin in.jsonl --field tt --on-error skip -o out",
                    "5 of 5 records are bad"));
  EXPECT_TRUE(Fails("ft-predict m.bin in.jsonl", "this is JSON"));
  EXPECT_THAT(Shell("ft-predict m.bin in.jsonl --field t").out,
              testing::StartsWith(R"({"t": "Haus",)"));

  const test::Outcome outcome = Shell(
      "ft-predict m.bin in.jsonl --field t --on-error skip --max-skipped 0.6 --rejects bad | wc "
      "-l");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "2\n");
  EXPECT_THAT(outcome.err, testing::ContainsRegex("warning: in.jsonl:2: .*records skipped: 3"));
  const std::string filter =
      "ft-predict m.bin in.jsonl --field t --on-error skip --max-skipped 1 --rejects bad "
      "--threshold 0.3";
  EXPECT_TRUE(Fails(filter, "add --filter", 2));
  EXPECT_THAT(Shell(filter + " --filter -v").err, HasSubstr("5 records, 2 kept, 3 rejected"));
  EXPECT_EQ(Read("bad"), "{\"t\": \"cut\n{\"u\": 1}\n{\"t\": 5}\n");
}

TEST_F(FtPredictFilter, KeepTakesALabelOrALanguageAndRejectsGetTheRest) {
  const auto lines_of = [&](const char* pattern) {
    return Output(fmt::format("grep -E '{}' train.txt | cut -d ' ' -f 2-", pattern));
  };
  EXPECT_EQ(Output("ft-predict m.bin lines.txt --keep __label__srp_Cyrl"), lines_of("_Cyrl"));
  EXPECT_EQ(Output("ft-predict m.bin lines.txt --keep srp,eng --keep eng_Latn --rejects rest.gz"),
            lines_of("_srp_|_eng_"));
  EXPECT_EQ(Output("gzip -dc rest.gz"), lines_of("_deu_"));
  EXPECT_EQ(Output("ft-predict m.bin lines.txt --threshold 1 --rejects all; cat all"),
            Read("lines.txt"));
  EXPECT_THAT(Shell("ft-predict m.bin lines.txt --keep deu -v").err,
              testing::ContainsRegex("48 lines, 12 kept, 36 rejected.* lines/s"));
}

TEST_F(FtPredictFilter, ThresholdsApplyToThePrintedScoreOfTheExactPath) {
  for (const char* loss : {"softmax", "hs", "ova", "ns"}) {
    Train("m", fmt::format("-loss {} -epoch 30", loss));
    Output(R"(ft-predict m.bin lines.txt --prob --exact > exact
              for line in 1 2 3 4 5 6; do
                for nudge in 0 1e-7; do
                  cut=$(awk -v n=$line -v d=$nudge 'NR == n { printf "%.7f", ($2 > 0.999 ? 0.999 : $2) + d }' exact)
                  cmp <(ft-predict m.bin lines.txt --keep eng,deu,srp --threshold "$cut") \
                      <(paste exact lines.txt | awk -v cut="$cut" '$2 >= cut' | cut -f 2)
                done
              done)");
  }
}

TEST_F(FtPredictFilter, EachLabelCanHaveItsOwnThreshold) {
  Write("t.yml", "srp_Cyrl: 0.1\nsrp: 1\n'deu_Latn': 0.2 # sure enough\ndeu: 1\n");
  EXPECT_EQ(Output("ft-predict m.bin lines.txt --thresholds t.yml --threshold 1"),
            Output("ft-predict m.bin lines.txt --keep srp_Cyrl,deu"));
  Write("typo.txt", "deu 0.5\nenq_Latn 0.5\n");
  EXPECT_TRUE(Fails("ft-predict m.bin lines.txt --thresholds typo.txt",
                    "typo.txt:2: the model has no label 'enq_Latn'"));
  Write("twice.txt", "deu_Latn 0.5\n__label__deu_Latn 0.6\n");
  EXPECT_TRUE(Fails("ft-predict m.bin lines.txt --thresholds twice.txt",
                    "twice.txt:2: '__label__deu_Latn' is listed twice"));
}

TEST_F(FtPredictFilter, AThresholdThatCanHaveNoEffectIsRefused) {
  const std::string predict = "ft-predict m.bin lines.txt ";
  EXPECT_TRUE(Fails(predict + "--keep deu --threshold 0.2", "--labels", 2));
  EXPECT_TRUE(
      Fails(predict + "--keep deu --thresholds <(echo deu 0.2; echo eng 0.9)", "--labels", 2));
  EXPECT_EQ(Output(predict + "--keep deu --labels deu --threshold 0.2 | wc -l"), "12\n");
  EXPECT_EQ(Output(predict + "--keep deu --threshold 0.25 | wc -l"), "12\n");
  EXPECT_EQ(Output(predict + "--filter --threshold 1.00002"), "");
}

TEST_F(FtPredictFilter, ABlankLineNeverPassesAFilter) {
  Write("blank.txt", "\n \t\n\u00A0\n");
  EXPECT_EQ(Output("ft-predict m.bin blank.txt --keep eng,deu,srp --rejects rest"), "");
  EXPECT_EQ(Read("rest"), Read("blank.txt"));
  EXPECT_EQ(Output("ft-predict m.bin blank.txt | wc -l"), "3\n");
}

TEST_F(FtPredictFilter, MistakenRequestsAreUsageErrors) {
  const std::string predict = "ft-predict m.bin lines.txt ";
  EXPECT_TRUE(Fails(predict + "--keep deu_latin -o out",
                    "no label 'deu_latin'; the nearest is 'deu_Latn'", 2));
  EXPECT_TRUE(Fails(predict + "--labels eng,xx", "no label 'xx'", 2));
  EXPECT_TRUE(Fails(predict + "--labels eng --keep deu", "add it to --labels", 2));
  EXPECT_TRUE(Fails(predict + "--keep ''", "--keep: a value is empty", 2));
  EXPECT_TRUE(Fails(predict + "--keep eng --prob", "need --field", 2));
  EXPECT_TRUE(Fails(predict + "--field ''", "--field: the value is empty", 2));
  EXPECT_TRUE(Fails(predict + "-o out.xz", "cannot write .xz", 2));
  EXPECT_TRUE(Fails(predict + "--rejects out", "--rejects needs", 2));
  EXPECT_TRUE(Fails(predict + "--id-field id", "--id-field needs --field", 2));
  EXPECT_TRUE(Fails(predict + "--keep eng -o out --rejects ./out", "is named for two outputs", 2));
  EXPECT_TRUE(Fails(predict + "--split-by-label out -o x", "excludes", 2));
}

TEST_F(FtPredictFilter, ChosenLabelsKeepTheirProbabilities) {
  for (const char* loss : {"softmax", "hs", "ova", "ns"}) {
    Train("m", fmt::format("-loss {}", loss));
    const char* pairs = "| xargs -n 2 | grep srp | sort";
    Output(
        fmt::format("cmp <(ft-predict m.bin lines.txt --prob --exact -k -1 --labels srp {0}) "
                    "<(ft-predict m.bin lines.txt --prob --exact -k -1 --threshold -1 {0})\n"
                    "cmp <(ft-predict m.bin lines.txt --labels srp,deu) <(ft-predict m.bin "
                    "lines.txt --labels srp,deu --exact)",
                    pairs));
    EXPECT_EQ(Output("ft-predict m.bin lines.txt --labels deu | uniq"), "__label__deu_Latn\n");
  }
}

TEST_F(FtPredictFilter, SplitsIntoMoreFilesThanMayBeOpen) {
  std::vector<std::string> labels = {"../up", "a/b", "%41", "-中", std::string(300, 'x')};
  while (labels.size() < 2102) labels.push_back(fmt::format("n{}", labels.size()));
  Write("many.bin", ModelOfNumbers(labels));
  Output("ulimit -n 32; ft-predict many.bin <(seq 0 2101) <(seq 0 2101) --split-by-label out");
  EXPECT_EQ(Output("ls -A out | wc -l; cat out/n2101.txt"), "2102\n2101\n2101\n");
  EXPECT_EQ(Output("LC_ALL=C ls out | grep -v ^n | cut -c 1-20"),
            "%2541.txt\n%2D中.txt\n%2E.%2Fup.txt\na%2Fb.txt\nxxxxxxxxxxxxxxxxxxxx\n");
}

TEST_F(FtPredictFilter, ASplitReplacesAnEarlierOneWhollyOrNotAtAll) {
  Output(
      "ft-predict m.bin lines.txt --split-by-label out; echo mine > out/notes; gzip < lines.txt | "
      "head -c -9 > cut.gz");
  const std::string before = Output("tail -n +1 out/* ; ls -A out");
  EXPECT_TRUE(
      Fails("ft-predict m.bin lines.txt cut.gz --split-by-label out --overwrite", "truncated"));
  EXPECT_TRUE(Fails("ft-predict m.bin cut.gz --split-by-label new/deep", "truncated"));
  EXPECT_TRUE(Fails("ft-predict m.bin out/eng_Latn.txt --split-by-label out", "both an input", 2));
  EXPECT_EQ(Output("tail -n +1 out/* ; ls -A out"), before);

  EXPECT_TRUE(Fails("echo die | ft-predict m.bin --split-by-label out", "--overwrite", 2));
  EXPECT_EQ(Output("tail -n +1 out/* ; ls -A out"), before);

  EXPECT_EQ(Output("sed -n 2p lines.txt | ft-predict m.bin --split-by-label out --overwrite; ls "
                   "out; cat out/* | wc -l"),
            "deu_Latn.txt\nnotes\n2\n");
  Output("rm out/deu_Latn.txt; mkdir out/deu_Latn.txt");
  EXPECT_TRUE(
      Fails("ft-predict m.bin lines.txt --split-by-label out", "deu_Latn.txt: is in the way"));
}

TEST_F(FtPredictFilter, TheFineWeb2Recipe) {
  Write("in.jsonl",
        "{\"text\":\"Der Zug und\\ndie Kinder\"}\n{\"text\":\"the children and the "
        "train\"}\n{\"text\":\"\"}\n");
  Write("thresholds.yml", "deu_Latn: 0.3\neng_Latn: 1\n");
  Output(
      "gzip in.jsonl; ft-predict m.bin in.jsonl.gz --field text -k -1 --threshold 0.01 "
      "--thresholds thresholds.yml "
      "--split-by-label out --split-suffix .jsonl.gz --rejects removed.jsonl.gz");
  EXPECT_EQ(Output("ls out; gzip -dc removed.jsonl.gz | wc -l"), "deu_Latn.jsonl.gz\n2\n");
  EXPECT_EQ(
      Output("gzip -dc out/*"),
      Output("ft-predict m.bin in.jsonl.gz --field text -k -1 --threshold 0.00999 | sed -n 1p"));
  EXPECT_EQ(
      Output(
          "ft-predict m.bin in.jsonl.gz --field text --split-by-label all; cat all/@no-text.jsonl"),
      "{\"text\":\"\",\"label\":null,\"score\":null}\n");
}

// DCLM scores a document whose top label is cc as 1 less the printed score, which is 2e-5 below
// the score printed for hq.
TEST_F(FtPredictFilter, TheDclmRecipe) {
  Output("sed -i -E 's/^__label__eng_Latn/__label__hq/; t; s/^[^ ]+/__label__cc/' train.txt");
  Train("q", "-maxn 0 -wordNgrams 2 -epoch 10");
  const double theirs = 1 - std::stod(Score("Der Zug und die Kinder", "", "q.bin"));
  EXPECT_NEAR(std::stod(Score("Der Zug und die Kinder", "--labels hq", "q.bin")) - 2e-5, theirs,
              1.1e-6);

  Write("in.jsonl", R"({"text": "\u00a0Der Zug\u2028und\u001cdie\nKinder\u0085"})");
  const auto kept = [&](double threshold) {
    return Output(
        fmt::format("ft-predict q.bin in.jsonl --field text --unicode-breaks --labels hq --keep hq "
                    "--threshold {} | wc -l",
                    threshold + 2e-5));
  };
  EXPECT_EQ(kept(theirs - 2e-6), "1\n");
  EXPECT_EQ(kept(theirs + 2e-6), "0\n");
}

TEST_F(FtPredictFilter, CleaningChangesWhatIsClassifiedAndNotWhatIsWritten) {
  EXPECT_EQ(Score("ÜBER DIE STADT", "--lowercase"), Score("über die stadt"));
  EXPECT_EQ(Score("Über 3 Städte!", "--normalize"), Score("über städte"));
  EXPECT_EQ(Output("echo 'DER ZUG UND DIE KINDER!' | ft-predict m.bin --normalize --keep deu"),
            "DER ZUG UND DIE KINDER!\n");
}

TEST_F(FtPredictFilter, ProbabilitiesAreNotClampedToOne) {
  Train("tree", "-loss hs -epoch 3000 -lr 2");
  EXPECT_GT(std::stod(Score("und die Kinder spielen", "", "tree.bin")), 1);
}

TEST_F(FtPredictFilter, LongAnswersToShortLinesStayInOrder) {
  Write("train.txt", test::LabelledText(2000, 500, 1));
  Train("wide", "-epoch 1");
  Output(
      "cmp <(seq 3000 | ft-predict wide.bin -k -1 -j 3) <(seq 3000 | split -l 400 --filter "
      "'ft-predict wide.bin -k -1')");
}

}  // namespace
}  // namespace latent
