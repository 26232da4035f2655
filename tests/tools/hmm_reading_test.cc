// What the hmm- tools take a file to mean, and the flag that they ask for where it could mean two
// things.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "formats/hmm/hmm_json.h"
#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kConllU =
    "# text = Anna opened "
    "it\n1\tAnna\t_\tPROPN\t_\t_\t_\t_\t_\t_\n2-3\topened-it\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\topened\t_\tVERB\t_\t_\t_\t_\t_\t_\n3\tit\t_\tPRON\t_\t_\t_\t_\t_\t_\n\n";

class HmmReading : public test::HmmSandbox {
 protected:
  void TrainTagger() const {
    Output(fmt::format("hmm-train --tagged {} -o tagger.json",
                       test::SourcePath("docs/examples/tagged.tsv")));
  }

  // Each symbol that hmm-chunk finds is followed by a bar, and each sequence by another.
  std::string Packed(const std::string& text, const std::string& flags = "") const {
    Write("in", text);
    return Output("hmm-chunk " + flags + " <in | hmm-chunk -u --tokens | tr '\\n' '|'");
  }

  // Also checks that the model reads what it was trained on.
  std::vector<std::string> Learnt(const std::string& text, const std::string& flags = "") const {
    Write("in", text);
    Output(fmt::format("hmm-train --states 1 in {0} -o m.json; hmm-viterbi m.json in {0}", flags));
    return formats::ParseHmmJson(Read("m.json")).symbols.Names();
  }

  testing::AssertionResult Refuses(const std::string& command, const std::string& text,
                                   const std::string& cause) const {
    Write("in", text);
    return Fails(command + " -o out <in", cause);
  }

  void ExpectRefusalWithoutModel(const std::string& text, const std::string& cause) const {
    EXPECT_TRUE(Refuses("hmm-chunk", text, cause)) << text;
    EXPECT_TRUE(Refuses("hmm-train --states 2", text, cause)) << text;
  }
};

TEST_F(HmmReading, TwoSeparatorsAreRefusedUntilOneIsNamed) {
  for (const char* text :
       {"Anna paid 7,500 , then left ; bye .\n", "light rain,heavy rain,sun\n",
        "light rain\theavy rain\tsun\n", "0,1 1,1 1,0 0,0\n", "1,5;2,5\n", "yes , sir\n",
        "light rain\nlight rain,sun\n", "a,b\nb a\n", "a b\nb\ta\n", "\"New York\" Paris\n"}) {
    ExpectRefusalWithoutModel(text, "--separator");
  }
  EXPECT_TRUE(Refuses("hmm-viterbi numbered.json", "0,1 1,1\n",
                      "stdin:1: position 1: either commas or spaces"));
  EXPECT_EQ(Packed("paid 7,500 , \"so\" ; bye\n", "--separator space"),
            "paid|7,500|,|\"so\"|;|bye||");
  EXPECT_EQ(Packed("light rain,sun\n", "--separator ,"), "light rain|sun||");
  EXPECT_EQ(Packed("light rain\ta,b\n", "--separator tab"), "light rain|a,b||");
  EXPECT_EQ(Packed("a b:c\n", "--separator :"), "a b|c||");
  EXPECT_EQ(Packed("sep=;\na b;1,5\n"), "a b|1,5||");
  EXPECT_TRUE(Fails("hmm-chunk --separator tabs in", "--separator", 2));
}

TEST_F(HmmReading, CellsAreSymbols) {
  EXPECT_EQ(Packed("\"New York\", \"a,\"\"b\"\"\",c\r\n"), "New York|a,\"b\"|c||");
  Write("in.csv", "normal,runny nose,runny nose,dizzy\nrunny nose,normal,normal,dizzy\n");
  Output("tr , '\\t' <in.csv >in.tsv; hmm-train --states 1 in.csv -o m.json");
  EXPECT_EQ(Output("hmm-train --states 1 in.tsv"), Read("m.json"));
  for (const char* input : {"in.csv", "in.tsv", "<in.csv", "<in.tsv"})
    EXPECT_EQ(Output(fmt::format("hmm-viterbi m.json {}", input)), "0 0 0 0\n0 0 0 0\n");
  EXPECT_EQ(Output("echo runny nose | hmm-viterbi m.json"), "0\n");
  EXPECT_TRUE(Refuses("hmm-chunk", "a,b\na,\"b\nc\",a\n", "stdin:2: position 2: the quotes"));
}

TEST_F(HmmReading, AnEmptyCellKeepsItsPlaceAsAMissingValue) {
  Write("in", "normal,dizzy,,\n,normal,\"\",dizzy\n");
  const std::string expected = Output(R"(printf 'normal dizzy ? ?\n? normal ? dizzy\n' |
                                         hmm-viterbi health.json --unknown missing --scores)");
  for (const char* feed : {"cat in", "tr , '\\t' <in", "hmm-chunk in --unknown missing"})
    EXPECT_EQ(Output(fmt::format("{} | hmm-viterbi health.json --unknown missing --scores", feed)),
              expected);
  EXPECT_TRUE(Fails("hmm-viterbi health.json in -o out",
                    "in:2: position 1: a symbol is missing; --unknown missing"));
  EXPECT_THAT(Learnt("a,,b\nb,NA,a\n", "--unknown missing"), ElementsAre("a", "b"));
}

TEST_F(HmmReading, AFirstRowOrColumnThatMayBeLabelsNeedsAFlag) {
  const std::string numbered = "0,0,1,1\n1,1,0,0\n2,0,0,1\n3,1,1,0\n";
  for (const std::string& text :
       {numbered, std::string("1,0,1,0\n2,1,1,2\n3,2,0,1\n"), std::string("u1,a,b\nu2,b,a\n"),
        std::string("u1 a b\nu2 b a\n"), std::string("u1,a,b\nu1,b,a\nu2,a,a\n"),
        std::string("1871.0,1120.0\n1872.0,1160.0\n1873.0,963.0\n")})
    ExpectRefusalWithoutModel(text, "--id-column");
  for (const char* text : {"day1,day2\na,b\nb,c\n", "t1 t2\na b\nb a\n", "Report\na,b\nb,c\n",
                           "id,0,1,2,3\nu1,0,1,0,0\nu2,1,1,0,1\n", "x y\n1 2\n3 4\n"})
    ExpectRefusalWithoutModel(text, "--header or --no-header");
  EXPECT_TRUE(Refuses("hmm-chunk", ",0,1\n0,1,0\n1,1,1\n", "--header"));
  EXPECT_TRUE(Refuses("hmm-chunk --header", "Report,\nt1,t2\na,b\nb,a\n", "remove any title"));
  EXPECT_TRUE(Refuses("hmm-train --states 2 --tokens", "flow\n1\n2\n", "--header"));
  EXPECT_TRUE(Refuses("hmm-viterbi health.json --unknown missing", "u1,cold,cold\nu2,cold,dizzy\n",
                      "--id-column"));
  EXPECT_TRUE(Refuses("hmm-viterbi health.json", "day1,day2\ncold,cold\n", "--header"));

  EXPECT_THAT(Learnt(numbered, "--id-column"), ElementsAre("0", "1"));
  EXPECT_THAT(Learnt(numbered, "--separator ,"), ElementsAre("0", "1", "2", "3"));
  EXPECT_THAT(Learnt("x,y\na,a\na,a\n", "--no-header"), ElementsAre("a", "x", "y"));
  Write("in", "id,day 1,day 2\n\"=Smith, J\",normal,dizzy\n,,\nu2,dizzy,\n\n");
  EXPECT_EQ(Output("hmm-viterbi health.json in --header --id-column --names"),
            "\\=Smith, J\thealthy fever\nu2\tfever\n");
  EXPECT_EQ(Packed("date,state\nMay,a\nJune,b\n", "--header --id-column --per file"), "a|b||");
}

TEST_F(HmmReading, UnusualSymbolsDrawNoWord) {
  for (const char* text : {"0 1 2 3 4 5+ 0 1\n", "2 10 J K 2\n", "[0-5) [5-10) [0-5)\n",
                           "A B C D G 7\n", "START a b a\nSTART b b a\n", "START,a,b\nSTART,b,a\n",
                           "I i IV iv I\n", "hi x bye\nhello x bye\nhi x bye\n", "( a + b )\n"}) {
    Write("in", text);
    const test::Outcome outcome =
        Shell("hmm-train --states 1 in -o m.json && hmm-viterbi m.json in");
    EXPECT_EQ(outcome.status, 0) << text;
    EXPECT_EQ(outcome.err, "") << text;
  }
}

TEST_F(HmmReading, MeasurementsListsAndLoneSymbolsAreRefused) {
  for (const char* flags : {"--tokens", "--per file"}) {
    const std::string train = fmt::format("hmm-train --states 2 {}", flags);
    EXPECT_TRUE(Refuses(train, "0.001\n0.002\nNA\n1\n", "measurements such as '0.001'"));
    EXPECT_TRUE(Refuses(train, "[0, 1]\n[1, 1]\n", "brackets"));
  }
  EXPECT_THAT(Learnt("0.5 1.5 0.5\n", "--separator space"), ElementsAre("0.5", "1.5"));
  for (const char* text : {"[0 1]\n", "\narray([0 1])\n", "{\"s\":\"a\"}\n"})
    ExpectRefusalWithoutModel(text, "--field");
  ExpectRefusalWithoutModel("<mediawiki a b>\n<page a b>\n", "this is XML");
  ExpectRefusalWithoutModel("ACGT\nGGCA\n", "no sequence has two symbols");
  EXPECT_TRUE(Refuses("hmm-train --states 2 --per line", "a\nb\n", "no sequence has two symbols"));
  EXPECT_TRUE(Refuses("hmm-viterbi health.json", "normal\ncold\n", "--per file"));
  EXPECT_EQ(Output("hmm-viterbi health.json in --per line"), "healthy\nhealthy\n");
  EXPECT_TRUE(
      Refuses("hmm-viterbi health.json --unknown missing", "A C\n", "none of these symbols"));
}

TEST_F(HmmReading, WholeNumbersMatchByValueAndNaIsMissing) {
  EXPECT_THAT(Learnt("1 2.0 NaN 3 1e0 NA 2\n"), ElementsAre("1", "2", "3"));
  EXPECT_EQ(Output("printf '1 2 3\\n1.0 02 3e0\\n' | hmm-viterbi m.json --unknown missing --scores "
                   "| uniq | wc -l"),
            "1\n");
  EXPECT_THAT(Learnt("007 010 624430012345678901 624430012345678902\n"),
              ElementsAre("007", "010", "624430012345678901", "624430012345678902"));
  EXPECT_THAT(Learnt("EU NA EU\n"), ElementsAre("EU", "NA"));

  Write("old.json", Model("[0.5, 0.5]", "[[0.5, 0.5], [0.5, 0.5]]", "[[0.5, 0, 0.5], [0, 1, 0]]",
                          R"("symbols": ["1", "1.0", "7.0"], )"));
  EXPECT_EQ(Output("echo 1 1.0 7 | hmm-viterbi old.json"), "0 1 0\n");
  EXPECT_EQ(Output("echo 01 | hmm-viterbi old.json"), "0\n");
}

TEST_F(HmmReading, TwoPaddingsOfOneNumberAreRefusedUntilAFlagKeepsThemApart) {
  for (const char* text : {"0 1 00 01\n", "1 10 01 11\n", "007 07\n", "01 1.0\n"})
    EXPECT_TRUE(Refuses("hmm-train --states 2", text, "one number or two symbols")) << text;
  EXPECT_THAT(Learnt("0 1 00 01 1.0\n", "--separator space"), ElementsAre("0", "00", "01", "1"));
}

TEST_F(HmmReading, ColumnsAreNeverTakenForWords) {
  TrainTagger();
  Write("in", "Anna paid 7,500 , then left ; bye .\n");
  EXPECT_EQ(Output("hmm-viterbi tagger.json in"),
            Output("hmm-chunk in --separator space | hmm-viterbi tagger.json"));
  for (const char* text : {"the\tDET\n", "Anna left\nthe\tDET\n", "the,DET\n", "the\ndog\n"})
    EXPECT_TRUE(Refuses("hmm-viterbi tagger.json", text, "--tokens")) << text;
  EXPECT_TRUE(Refuses("hmm-viterbi tagger.json --tokens", "the DET\ndog NOUN\n", "--separator"));
  EXPECT_EQ(Output("hmm-viterbi tagger.json in --tokens --separator space | wc -w"), "2\n");
  EXPECT_TRUE(Refuses("hmm-train --states 2 --tokens", "0\t1\n1\t0\n", "further columns"));
  EXPECT_THAT(Learnt("a\tx\nb\ty\n", "--tokens --separator tab"), ElementsAre("a", "b"));

  EXPECT_THAT(Learnt(kConllU), ElementsAre("Anna", "it", "opened"));
  for (const char* flags : {"", "--tokens"})
    EXPECT_EQ(Output(fmt::format("hmm-viterbi tagger.json in {}", flags)),
              Output("echo Anna opened it | hmm-viterbi tagger.json"));
}

TEST_F(HmmReading, TheModelOrALineOfLettersDecidesWhatOpensFasta) {
  for (const char* text : {">10 5-10 <5\n<5 <5 >10\n", ">10 low\nlow high\n", ">10 <5\n"})
    ExpectRefusalWithoutModel(text, "--plain");
  EXPECT_THAT(Learnt(">10 <5 >10\n", "--plain"), ElementsAre("<5", ">10"));
  EXPECT_TRUE(Refuses("hmm-viterbi health.json", ">5 normal cold\n", "unknown symbol '>5'"));
  EXPECT_TRUE(Refuses("hmm-viterbi numbered.json", ">5 0 1\n0 1\n", "unknown symbol '>5'"));
  EXPECT_EQ(
      Output("hmm-sample numbered.json -l 70 --format fasta | hmm-viterbi numbered.json | wc -w"),
      "70\n");

  Output("hmm-sample gc.json -l 1000 --format tsv | hmm-train --tagged - -o counted.json");
  Write("in", ">s\nAACCgn\n");
  EXPECT_EQ(Output("hmm-viterbi counted.json in --names"),
            Output("hmm-chunk in | hmm-viterbi counted.json --names"));
  EXPECT_EQ(Output("hmm-viterbi counted.json in | wc -w"), "6\n");
}

TEST_F(HmmReading, NothingButLettersShiftsThePositionsOfFasta) {
  for (const char* command : {"hmm-chunk", "hmm-viterbi gc.json --unknown missing"}) {
    EXPECT_TRUE(Refuses(command, ">a\nAC\n# note\nGT\n", "line 3 holds '#'"));
    EXPECT_TRUE(Refuses(command, ">a\nAC\n61 GT\n", "line 3 holds '6'"));
    EXPECT_TRUE(Refuses(command, "My contigs\n>s\n;checked\nACGT\n", "remove the title"));
    EXPECT_TRUE(Refuses(command, "@read\nACGT\n+\nIIII\n", "this is FASTQ"));
  }
  Write("in", ">a\u00A0gene\nAC\u00A0\n;note\nG\n\uFEFF>b\nT\n");
  EXPECT_EQ(Output("hmm-chunk in | hmm-chunk -u --names"), "a\tA C G\nb\tT\n");
}

TEST_F(HmmReading, AmbiguityCodesAreMissingBasesInEveryFormat) {
  for (const auto& [text, flags] : {std::pair(">x\nACgtNrA\n", ""),
                                    {"A C G T N R A\n", ""},
                                    {"A\nC\nG\nT\nN\nR\nA\n", "--tokens"}}) {
    EXPECT_THAT(Learnt(text, flags), ElementsAre("A", "C", "G", "T"));
    EXPECT_EQ(Output(fmt::format("hmm-viterbi gc.json in {} --scores", flags)),
              Output("echo 'A C G T ? ? A' | hmm-viterbi gc.json --unknown missing --scores"));
  }
  EXPECT_THAT(Learnt(">protein\nACGTNL*\n"), ElementsAre("*", "A", "C", "G", "L", "N", "T"));
  EXPECT_THAT(Learnt("A B C D G\n"), ElementsAre("A", "B", "C", "D", "G"));
  EXPECT_EQ(Output("printf '>x\\nANG' | hmm-viterbi m.json"), "0 0 0\n");
  EXPECT_TRUE(Refuses("hmm-viterbi m.json", "A R\n", "unknown symbol 'R'"));
}

TEST_F(HmmReading, PackingKeepsTheCaseOfFastaInTwoBitsABase) {
  Write("masked.json",
        Model("[0.5, 0.5]", "[[0.5, 0.5], [0.5, 0.5]]", "[[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]]",
              R"("symbols": ["A", "C", "a", "c"], )"));
  EXPECT_EQ(Output(R"(printf '>s\nACacA\n' | hmm-chunk | hmm-viterbi masked.json)"), "0 0 1 1 0\n");

  Output(R"(hmm-sample gc.json -l 60000 --format fasta | sed '2,9s/./N/g; 20~10,+4s/.*/\L&/' >in.fa
            hmm-chunk in.fa -o chunks; echo a A c C >text; hmm-chunk text in.fa text -o mixed)");
  EXPECT_LT(Read("chunks").size(), 16'500);
  EXPECT_EQ(Output("hmm-chunk -u chunks | tr -d ' \\n'"), Output("sed 1d in.fa | tr -d '\\n'"));
  EXPECT_EQ(Output("hmm-train --states 1 chunks"), Output("hmm-train --states 1 in.fa"));
  EXPECT_EQ(Output("hmm-train --states 1 mixed"), Output("hmm-train --states 1 text in.fa text"));
}

TEST_F(HmmReading, ReadsAndWritesVersionTwoFiles) {
  std::filesystem::copy(test::SourcePath("tests/formats/hmm/version2.chunks"), Path("old"));
  const std::string letters = std::string(40, 'N') + std::string(40, 'g') + "ACGT";
  EXPECT_EQ(Output("hmm-chunk -u old --names | tr -d ' '"), "s\t" + letters + "\n");
  Write("in", ">s\n" + letters);
  Output("hmm-chunk in | cmp - old");
}

TEST_F(HmmReading, AChunkFileHoldsNoMoreOfAPathThanTellsInputsApart) {
  for (const char* path : {"home/ann/may/log", "home/ann/june/log", "home/ann/other", "log"})
    Write(path, "cold cold\n");
  const std::string inputs = " $PWD/home/ann/{may/log,june/log,other} log";
  for (const std::string command : {"hmm-chunk", "hmm-viterbi health.json --format chunks"})
    EXPECT_EQ(Output(command + inputs + " | hmm-chunk -u --names | cut -f 1 | xargs"),
              "may/log june/log other log\n");
}

TEST_F(HmmReading, ThePaceOfAPipeDecidesNothing) {
  TrainTagger();
  const std::pair<std::string, std::string> cases[] = {
      {"hmm-viterbi gc.json --names", "\n;note\n>a\nACGT\n"},
      {"hmm-chunk | hmm-chunk -u", "\n;note\n>a\nACGT\n"},
      {"hmm-chunk", "@read\nACGT\n+\nIIII\n"},
      {"hmm-chunk", "{\n\"a\": 1\n}\n"},
      {"hmm-viterbi tagger.json", kConllU},
      {"hmm-viterbi health.json --unknown missing -o out", "u1,cold\nu2,cold\n"}};
  for (const auto& [command, text] : cases) {
    Write("in", text);
    const test::Outcome at_once = Shell("cat in | " + command);
    const test::Outcome slowly =
        Shell("while IFS= read -r line; do echo \"$line\"; sleep 0.03; done <in | " + command);
    EXPECT_EQ(slowly.out + slowly.err, at_once.out + at_once.err) << text;
  }
}

TEST_F(HmmReading, AFieldHoldsTextAnArrayOrOneSymbol) {
  const std::string expected = "u1\thealthy healthy fever\n624430012345678901\tfever\n";
  Write("a.jsonl", R"({"id": "u1", "days": ["normal", "cold", "dizzy"]})"
                   "\n"
                   R"({"id": 624430012345678901, "days": "dizzy"})");
  Write("b.csv", "Ward 7;\nID;Days\nu1;\"normal, cold,\ndizzy\"\n;\n624430012345678901;dizzy\n");
  Write("long.tsv", "id\tdays\nu1\tnormal\nu1\tcold\nu1\tdizzy\n624430012345678901\tdizzy\n");
  for (const std::string input : {"a.jsonl", "b.csv", "long.tsv --tokens"}) {
    const std::string flags = input + " --field days --id-field id";
    EXPECT_EQ(Output("hmm-viterbi health.json --names " + flags), expected);
    EXPECT_EQ(Output("hmm-chunk " + flags + " | hmm-viterbi health.json --names"), expected);
  }
  EXPECT_TRUE(Fails("hmm-viterbi health.json long.tsv --field days -o out", "add --tokens"));
  EXPECT_THAT(Learnt("{\"s\": [1, null, 2.0]}\n", "--field s --unknown missing"),
              ElementsAre("1", "2"));
  EXPECT_TRUE(Refuses("hmm-chunk --field s", "{\"s\": [1]}\n{\"s\": [[1]]}\n",
                      "stdin:2: the field is neither"));
  EXPECT_TRUE(Refuses("hmm-chunk --field s", "id,s\nu1,\"[0, 1]\"\n", "brackets"));
}

TEST_F(HmmReading, TextMustBeValidInItsEncoding) {
  ExpectRefusalWithoutModel("caf\xE9 th\xE9\n", "--encoding");
  EXPECT_THAT(Learnt("caf\xE9 th\xE9\n", "--encoding latin1"), ElementsAre("café", "thé"));
  EXPECT_EQ(Packed("caf\xE9 x\n", "--encoding bytes"), "caf\xE9|x||");
  EXPECT_TRUE(Refuses("hmm-viterbi health.json --unknown missing", "cold caf\xE9\n", "--encoding"));
}

TEST_F(HmmReading, SkippingPassesOverFilesAndRecordsThatCannotBeRead) {
  Output(
      R"(mkdir -p ward/east; echo normal dizzy | tee ward/a ward/east/d >/dev/null; ln -s nowhere ward/b
            seq 999 | gzip | head -c 99 >ward/c; touch ward/_SUCCESS)");
  const std::string skip = " --on-error skip --max-skipped 50%";
  EXPECT_TRUE(Fails("hmm-viterbi health.json ward -o out", "ward/b: cannot open"));
  EXPECT_TRUE(
      Fails("hmm-viterbi health.json ward --on-error skip -o out", "2 of 4 sequences are bad"));
  const test::Outcome decoded = Shell("hmm-viterbi health.json ward --names" + skip);
  EXPECT_EQ(decoded.out, "a\thealthy fever\nb\t\nc\t\neast/d\thealthy fever\n");
  EXPECT_THAT(decoded.err, HasSubstr("warning: ward/b: cannot open"));
  EXPECT_EQ(Output("hmm-chunk ward -q" + skip + " | hmm-chunk -u --names"),
            "a\tnormal dizzy\neast/d\tnormal dizzy\n");
  EXPECT_EQ(Output("hmm-train --states 1 ward -q" + skip),
            Output("hmm-train --states 1 ward/a ward/east"));

  Write("in", "{\"s\": \"normal dizzy\"}\n{\"s\": \n{\"s\": [\"dizzy\"]}\n");
  EXPECT_EQ(Output("hmm-viterbi health.json in --field s -q" + skip), "healthy fever\n\nfever\n");
  EXPECT_TRUE(Fails("hmm-viterbi health.json in --field t -o out" + skip, "no field 't'"));
}

TEST_F(HmmReading, TheNameOfTheOutputChoosesItsFormatOrIsRefused) {
  Write("in", "normal dizzy\n");
  for (const char* format : {"bed", "tsv", "jsonl"}) {
    EXPECT_EQ(Output(fmt::format("hmm-viterbi health.json in -o x.{0}.gz; zcat x.{0}.gz", format)),
              Output(fmt::format("hmm-viterbi health.json in --format {}", format)));
  }
  EXPECT_EQ(Output("hmm-viterbi health.json in --names -o x.tsv; cat x.tsv"),
            "in\thealthy fever\n");
  for (const char* command :
       {"hmm-viterbi health.json in -o y.html",
        "hmm-viterbi health.json in --format bed -o y.jsonl", "hmm-chunk in -o y.fa"})
    EXPECT_TRUE(Fails(command, "cannot write", 2));
  EXPECT_TRUE(Fails("hmm-viterbi health.json in --max-memory 1048575", "give a unit", 2));
}

TEST_F(HmmReading, TsvGuardsStatesButNotSymbols) {
  Write("m.json",
        Model("[1]", "[[1]]", "[[0.5, 0.5]]", R"("states": ["=x"], "symbols": ["+a", "\"b"], )"));
  EXPECT_EQ(Output(R"(printf '+a\n"b\n' | hmm-viterbi m.json --tokens --format tsv)"),
            "+a\t\\=x\n\"b\t\\=x\n\n");
}

TEST_F(HmmReading, TwoShortRowsAreNoHeaderAndItsTable) {
  for (const char* text : {"0 1 2\n2 2 2\n", "1,3,2\n3,3,3,3\n", "sun rain\ncloud cloud\n"}) {
    Write("in", text);
    EXPECT_EQ(Output("hmm-train --states 2 in | hmm-viterbi - in | wc -l"), "2\n") << text;
  }
}

TEST_F(HmmReading, RowNumbersAreRefusedEvenIfTheModelHasThem) {
  Output("seq 0 9 | xargs | hmm-train --states 2 -o ten.json; seq -f %g,0,2,2 8 >in.csv");
  EXPECT_TRUE(Fails("hmm-viterbi ten.json in.csv", "add --id-column"));
  EXPECT_EQ(Output("hmm-viterbi ten.json in.csv --id-column | wc -w"), "24\n");
}

TEST_F(HmmReading, TheEmptyRowsOfATableAreNoSequences) {
  Write("in.csv", "normal,cold,dizzy\n,,\n\ndizzy,dizzy,dizzy\n\"\",\"\",\"\"\n,,\n");
  EXPECT_EQ(Output("hmm-viterbi health.json in.csv --unknown missing"),
            "healthy healthy fever\nfever fever fever\n");
}

TEST_F(HmmReading, BothFormsOfAnAccentAreOneSymbol) {
  Write("composed", "\u00fcbel cold\n");
  Write("decomposed", "u\u0308bel cold\n");
  Output("hmm-train --states 1 composed -o c.json; hmm-train --states 1 decomposed -o d.json");
  EXPECT_EQ(Output("hmm-viterbi c.json decomposed; hmm-viterbi d.json composed"), "0 0\n0 0\n");
  EXPECT_TRUE(Fails("hmm-train --states 1 composed decomposed -o out", "both forms of an accent"));
}

TEST_F(HmmReading, ATaggerAndItsScoreAreTheSameForBothFormsOfAnAccent) {
  const auto tagged = [](const std::string& e) {
    return "caf" + e + "\tnomm" + e + "\nest\tverbe\n\nth" + e + "\tnomm" + e + "\nva\tverbe\n\n";
  };
  Write("composed", tagged("\u00e9") + tagged("\u00e9"));
  Write("mixed", tagged("e\u0301") + tagged("\u00e9"));
  Output("hmm-train --tagged composed -o c.json; hmm-train --tagged mixed -o m.json");
  EXPECT_EQ(Output("hmm-show m.json"), Output("hmm-show c.json"));
  EXPECT_EQ(Output("hmm-eval c.json mixed --json"), Output("hmm-eval c.json composed --json"));
  EXPECT_EQ(Output("echo 'bl\u00e9 va' | hmm-viterbi c.json --posterior"),
            Output("echo 'ble\u0301 va' | hmm-viterbi c.json --posterior"));
}

TEST_F(HmmReading, WhatSpreadsheetsAddIsRefused) {
  Write("a.csv", "id,t1,t2\n\"first\nsecond\",normal,cold\n");
  EXPECT_TRUE(Fails("hmm-viterbi health.json a.csv --header --id-column -o out", "runs on"));
  Write("b.csv", "id,x\na,0.25\na,\u22123.5\n");
  const std::string train =
      "hmm-train b.csv --columns x --id-field id --emission gaussian --states 1";
  EXPECT_THAT(Output(train + " -o m.json; cat m.json"), HasSubstr("-1.625"));
  EXPECT_TRUE(Fails("echo Total,3.75 >>b.csv; " + train + " -o out", "row of totals"));
}

}  // namespace
}  // namespace latent
