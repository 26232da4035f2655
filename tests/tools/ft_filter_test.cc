// ft-filter's rules and fields, on one stream.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>

#include "tests/support/filter_sandbox.h"

namespace latent {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;

class FtFilter : public test::FilterSandbox {
 protected:
  std::string Ids(const std::string& flags) const {
    return Output(Filter(flags) + " <all.jsonl | cut -d , -f 1 | tr -dc '0-9\\n'");
  }

  // The result for one record, with each fraction as X.
  std::string Of(const std::string& record, const std::string& flags) const {
    Write("one", record);
    return Output(Filter(flags) + R"( <one | sed -E 's/[01]\.[0-9]{3,}/X/g')");
  }
};

// fastText's own scores, in the columns $2 for the top language and $4 for hq.
TEST_F(FtFilter, RulesDecideByTheScoresThatFastTextPrints) {
  if (!HasProgram("fasttext")) GTEST_SKIP() << "fasttext is not installed";
  Output(R"(paste <(fasttext predict-prob language.bin lines.txt) \
                  <(fasttext predict-prob quality.bin lines.txt 2 | grep -o '__label__hq [^ ]*') >scores)");
  const auto expect = [&](const std::string& flags, const std::string& condition) {
    const std::string ids = Output(fmt::format("awk '{} {{ print NR }}' scores", condition));
    EXPECT_NE(ids, "") << flags;
    EXPECT_EQ(Ids("--model quality=quality.bin " + flags), ids) << flags;
  };
  expect("--keep language=de,fr --keep language=__label__es", "$1 !~ /_en/");
  for (const int line : {1, 2, 3, 7, 20}) {
    const std::string top = Output(fmt::format("awk 'NR == {} {{ printf $2 }}' scores", line));
    const std::string hq = Output(fmt::format("awk 'NR == {} {{ printf $4 }}' scores", line));
    expect("--min language=" + top, "$2 >= " + top);
    expect("--max language=" + top, "$2 <= " + top);
    expect("--min quality:hq=" + hq, "$4 >= " + hq);
    expect(fmt::format("--max quality:hq={} --min language={}", hq, top),
           fmt::format("$4 <= {} && $2 >= {}", hq, top));
  }
  Write("own.yml", "de: 1\nfr: 0.3\n");
  expect("--thresholds language=own.yml --min language=1", "$1 ~ /_fr/");
}

TEST_F(FtFilter, FtPredictsFlagsAreOneModelsRules) {
  EXPECT_EQ(Output(Filter("all.jsonl --keep language=de,en --min language=0.9")),
            Output("ft-predict language.bin all.jsonl --field text --keep de,en --threshold 0.9 "
                   "--label-name language --score-name language_score"));
  EXPECT_EQ(Output(Filter("lines.txt --plain --keep language=de")),
            Output("ft-predict language.bin lines.txt --keep de"));
}

TEST_F(FtFilter, ALaterModelSeesOnlyWhatIsKeptAndARejectHasItsReason) {
  Write("in.jsonl", R"({"text": "Les enfants sont au jardin."}
{"text": "Der Zug verlässt den Bahnhof."}
{"text": " "}
{"text": "The train leaves the station."}
)");
  EXPECT_THAT(
      Output(Filter("in.jsonl --keep language=en,de --model quality=quality.bin --min "
                    "quality:hq=0.5 --score quality:cc --rejects gone")),
      MatchesRegex(R"(\{"text": "The [^"]*","language":"en","language_score":[0-9.]+,)"
                   R"("quality":"hq","quality_score":[0-9.]+,"quality_cc_score":0.[0-9]+\}.)"));
  EXPECT_EQ(Output("sed -E 's/\"text\": \"[^\"]*\"//; s/0\\.[0-9]+/X/g' gone"),
            R"({,"language":"fr","language_score":X,"reason":"language:label"}
{,"language":"de","language_score":X,"quality":"cc","quality_score":X,"quality_cc_score":X,"reason":"quality:hq:low"}
{,"language":null,"language_score":null,"reason":"language:no-text"}
)");
}

TEST_F(FtFilter, WithoutRulesEveryRecordIsKept) {
  EXPECT_EQ(Of(R"({"text":null})", "--list language=0.1"),
            R"({"text":null,"language":null,"language_score":null,"language_labels":[]})"
            "\n");
}

TEST_F(FtFilter, EachModelPreparesItsOwnText) {
  Write("in.jsonl", R"({"text": "DER ZUG UND DIE KINDER!"})");
  const auto score = [&](const std::string& flags) {
    return Output("ft-predict language.bin in.jsonl --field text " + flags +
                  " | grep -o '[0-9.]*}'");
  };
  EXPECT_EQ(Output(Filter("in.jsonl --prepare language=normalize,unicode-breaks --model "
                          "raw=language.bin | grep -oP '_score\":\\K[0-9.]+' | sed 's/$/}/'")),
            score("--normalize") + score(""));
}

TEST_F(FtFilter, FieldsCanGoUnderAKey) {
  const std::string added = R"("language":"de","language_score":X)";
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {R"({"text":"Der Zug"})", R"({"text":"Der Zug","m":{@}})"},
           {R"({"m": null , "text":"Der Zug"})", R"({"m": {@} , "text":"Der Zug"})"},
           {R"({"m":{ } ,"text":"Der Zug"})", R"({"m":{ @} ,"text":"Der Zug"})"},
           {R"({"text":"Der Zug","m":{"a":{"}":[{}]} }, "language":1} )",
            R"({"text":"Der Zug","m":{"a":{"}":[{}]} ,@}, "language":1} )"}}) {
    EXPECT_EQ(Of(before, "--under m"),
              std::string(after).replace(after.find('@'), 1, added) + "\n");
  }
  EXPECT_EQ(Of("text\nDer Zug\n", "--under m"), "text,m.language,m.language_score\nDer Zug,de,X\n");
  EXPECT_TRUE(
      Fails(R"(echo '{"text":"a","m":[]}' | )" + Filter("--under m"), "'m' is not an object"));
  EXPECT_TRUE(Fails(R"(echo '{"text":"a","m":{"language":1}}' | )" + Filter("--under m"),
                    "already has a field 'm.language'"));
}

TEST_F(FtFilter, ATableKeepsItsSeparatorAndByteOrderMark) {
  EXPECT_EQ(Of("\uFEFFid;Text\r\n=1;\"Der Zug\nund die Kinder\"\r\n2;The train\r\n",
               "--keep language=de --rejects gone.csv"),
            "\uFEFFid;Text;language;language_score\r\n=1;\"Der Zug\nund die Kinder\";de;X\r\n");
  EXPECT_THAT(Read("gone.csv"), MatchesRegex("\uFEFFid;Text;language;language_score;reason\r\n"
                                             "2;The train;en;[0-9.]+;language:label\r\n"));
}

TEST_F(FtFilter, ASkippedRecordLeavesTheRejectsReadable) {
  const std::string skip = " --on-error skip --max-skipped 1 --rejects gone -q";
  EXPECT_EQ(Of("{\"text\": \"cut\n", skip), "");
  EXPECT_EQ(Read("gone"), R"({"text":"{\"text\": \"cut","reason":"unreadable"})"
                          "\n");
  Of("id,text,more\n1,2\n", skip);
  EXPECT_EQ(Read("gone"), "id,text,more,language,language_score,reason\n,\"1,2\",,,,unreadable\n");
  EXPECT_TRUE(Fails("gzip <all.jsonl | head -c -9 | " + Filter("-o out" + skip), "truncated"));
}

constexpr const char* kMixed =
    R"({"text":"Der Zug verlässt den Bahnhof.\r\nThe train leaves.\n\nDie Kinder spielen.\nThe children play.", "z":1})";

TEST_F(FtFilter, LinesGetSpansInCharactersAndSharesOfBytes) {
  EXPECT_THAT(
      Of(kMixed, "--lines language --keep language=de"),
      HasSubstr(
          R"("language":"de","language_score":X,"language_spans":[)"
          R"({"start":0,"end":29,"label":"de","score":X},{"start":31,"end":48,"label":"en","score":X},)"
          R"({"start":50,"end":69,"label":"de","score":X},{"start":70,"end":88,"label":"en","score":X}],)"));
  EXPECT_THAT(Output(Filter("one --lines language")),  // 49 and 35 bytes.
              HasSubstr(R"([{"label":"de","share":0.583333},{"label":"en","share":0.416667}])"));
  EXPECT_THAT(Of(kMixed, "--paragraphs language"),
              ContainsRegex(R"("start":0,"end":48,[^{]*\{"start":50,"end":88,[^{]*\])"));
  EXPECT_EQ(Of(kMixed, "--lines language --min language=0.6"), "");
}

TEST_F(FtFilter, LinesThatFailCanBeDropped) {
  const std::string drop = "--lines language --drop language --rejects gone --keep language=";
  EXPECT_EQ(
      Of(kMixed, drop + "de"),
      R"({"text":"Der Zug verlässt den Bahnhof.\u000d\n\nDie Kinder spielen.", "z":1,"language":"de","language_score":X,)"
      R"("language_spans":[{"start":0,"end":29,"label":"de","score":X},{"start":32,"end":51,"label":"de","score":X}],)"
      R"("language_shares":[{"label":"de","share":1}]})"
      "\n");
  EXPECT_THAT(Of("a;text;b\n1;\"The train.\nDer Zug; die Kinder.\";2\n", drop + "de"),
              HasSubstr("\n1;\"Der Zug; die Kinder.\";2;de;X;0 20 de X;de 1\n"));
  EXPECT_THAT(Of("text\n\"The train.\n- Der Zug\"\n", drop + "de"),
              HasSubstr("\n'- Der Zug,de,X,1 10 de X,de 1\n"));

  // The next model sees what is left, and a reject stays whole.
  const std::string then = " --model quality=quality.bin --keep quality=hq";
  EXPECT_THAT(Of(kMixed, drop + "en" + then),
              HasSubstr(R"({"text":"The train leaves.\n\nThe children play.",)"));
  const std::array rejecting = {drop + "de" + then, drop + "fr"};
  for (const std::string& rules : rejecting) {
    EXPECT_EQ(Of(kMixed, rules), "");
    EXPECT_THAT(Read("gone"), testing::StartsWith(std::string(kMixed, std::strlen(kMixed) - 1)));
    EXPECT_THAT(Read("gone"), HasSubstr(R"("start":70,"end":88)"));
  }
}

TEST_F(FtFilter, MistakenRulesAreUsageErrors) {
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--model quality.bin", "expected NAME=FILE"},
           {"--model language=quality.bin", "two models are named 'language'"},
           {"--model language_score=quality.bin", "two of the new fields"},
           {"--keep de", "expected NAME=LABELS, not 'de'"},
           {"--keep lang=de", "no --model is named 'lang'"},
           {"--keep language=dee", "language: the model has no label 'dee'"},
           {"--min language=80", "--min: expected"},
           {"--min language=0.5 --min language=0.6", "twice"},
           {"--min language=0.6 --max language=0.5", "nothing would be kept"},
           {"--min language=0.2", "write language:LABEL=X"},
           {"--max language=0.2", "keeps nothing"},
           {"--prepare language=lower", "lowercase"},
           {"--drop language", "--drop needs --lines"},
           {"--drop language --lines language", "--drop needs a rule"},
           {"--score language", "expected NAME:LABEL"},
           {"--plain --lines language", "--plain"},
           {"-o out.parquet", "cannot write .parquet"},
           {"-o all.jsonl", "both an input and the output"},
           {"--split-by language", "name one with -o"}}) {
    EXPECT_TRUE(Fails(Filter("all.jsonl " + flags), cause, 2)) << flags;
  }
  EXPECT_TRUE(Fails(Filter("all.jsonl | ") + Filter(""), "already has a field 'language'"));
}

}  // namespace
}  // namespace latent
