#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class HmmTagging : public test::Sandbox {
 protected:
  HmmTagging() {
    std::filesystem::copy(test::SourcePath("docs/examples/tagged.tsv"), Path("clean"));
    Output("hmm-train --tagged clean -o model.json");
  }

  std::string Trained(const std::string& text, const std::string& flags = "") const {
    Write("in", text);
    return Output("hmm-train --tagged in " + flags);
  }

  std::string Tags(const std::string& sentence) const {
    Write("sentence", sentence);
    return Output("tr ' ' '\\n' < sentence | hmm-viterbi model.json --tokens");
  }
};

TEST_F(HmmTagging, ReproducesItsTrainingText) {
  Output("hmm-viterbi model.json clean --tokens --format tsv | cmp - clean");
}

TEST_F(HmmTagging, PassesOverTheCommentsThatTrainingDoes) {
  Output(R"(sed '1i # my corpus\n' clean | sed '4i # checked' >in
            hmm-train --tagged in | cmp - model.json
            hmm-viterbi model.json in --tokens --format tsv | cmp - clean)");
  EXPECT_EQ(Output(R"(printf '# \n# \tX\n' | hmm-viterbi model.json --tokens | wc -w)"), "2\n");
  EXPECT_EQ(Output("echo '# 1' | hmm-viterbi model.json --tokens --plain | wc -w"), "1\n");
}

TEST_F(HmmTagging, ContextDecidesAnAmbiguousWord) {
  EXPECT_EQ(Tags("They book a table ."), "PRON VERB DET NOUN PUNCT\n");
  EXPECT_EQ(Tags("They opened a book ."), "PRON VERB DET NOUN PUNCT\n");
}

TEST_F(HmmTagging, GuessesNewWordsFromShapeAndSuffix) {
  EXPECT_EQ(Tags("Zoë polished 7,500 spoons , gladly ."), "PROPN VERB NUM NOUN PUNCT ADV PUNCT\n");
  EXPECT_EQ(Output("echo Zoë polished 7,500 spoons , gladly . | hmm-viterbi model.json"),
            "PROPN VERB NUM NOUN PUNCT ADV PUNCT\n");
}

TEST_F(HmmTagging, NeedsNoEnglish) {
  Write("russian",
        "читать\tV\n\nписать\tV\n\nдумать\tV\n\nкнига\tN\n\nрука\tN\n\nвода\tN\n\nи\tC\n");
  Output("hmm-train --tagged russian -o model.json");
  EXPECT_EQ(Tags("и  делать  гора"), "C\nV\nN\n");
}

TEST_F(HmmTagging, CanTagAnything) {
  EXPECT_EQ(Output(R"(printf '.\n.\nthe\nthe\n\xff\n東京\n<unknown>\n' |
                      hmm-viterbi model.json --tokens --encoding bytes | wc -w)"),
            "7\n");
  Output(R"(printf '<unknown>\tX\n' | hmm-train --tagged - -o model.json)");
  EXPECT_EQ(Output("echo word | hmm-viterbi model.json -q"), "X\n");
}

TEST_F(HmmTagging, ReadsTablesAsPeopleSaveThem) {
  const char* spreadsheet =
      "My words;;\n;;\nTAG;Note;Words\nCD;\"two\nlines\";1,000,000\n"
      "#;;#\nQ;;\"\"\"\"\n;;\nVBD;;ran\n";
  const std::string clean = Trained("1,000,000\tCD\n#\t#\n\"\tQ\n\nran\tVBD\n");
  for (const std::string text : {
           "1,000,000 CD\n# #\n\" Q\n\nran VBD\n",
           "\"1,000,000\"\tCD\n#\t#\n\"\"\"\"\tQ\n\t\nran\tVBD\n",
           "1,000,000\t\tCD\n# a comment\n#\t#\n\"\t\t\tQ\n-DOCSTART-\nran\tVBD\n",
           "\"1,000,000\", CD\n#, #\n\"\"\"\", Q\n\nran, VBD\n",
           spreadsheet,
           "word tag\n1,000,000\tCD\n#\t#\n\"\tQ\nword tag\nran\tVBD\n",
       }) {
    EXPECT_EQ(Trained(text), clean) << text;
  }
  EXPECT_EQ(Trained("# #\n200 CD\n"), Trained("#\t#\n200\tCD\n"));
  EXPECT_THAT(Trained("a\tX\n\"op\tmore\"\tV\n"), HasSubstr(R"("states": ["X", "V"])"));
  EXPECT_THAT(Trained("\"\t\"\tO\n\"Hi\"\tUH\tO\n"), HasSubstr(R"("symbols": ["\"", "\"Hi\"")"));
  EXPECT_EQ(Trained("caf\xE9\tX\n", "--encoding latin1"), Trained("café\tX\n"));
}

TEST_F(HmmTagging, AFlagOrAHeaderSettlesWhichOfTwoSeparatorsCounts) {
  Write("in", "dogs N,pl\nbark V,pl\n");
  EXPECT_TRUE(Fails("hmm-train --tagged in", "name one with --separator"));
  EXPECT_EQ(Trained("dogs N,pl\nbark V,pl\n", "--separator space"),
            Trained("dogs\tN,pl\nbark\tV,pl\n"));
  const std::string city = Trained("New York\tN\n");
  EXPECT_EQ(Trained("New York,N\n", "--separator ,"), city);
  EXPECT_EQ(Trained("word,tag\nNew York,N\n"), city);
  EXPECT_EQ(Trained("New York,N\nsleeps,V\n"), Trained("New York\tN\nsleeps\tV\n"));
}

TEST_F(HmmTagging, ADoubtfulHeaderIsRefusedUntilAFlagSettlesIt) {
  const std::string few = "der\tART\nHund\tNN\n";
  for (const auto& [header, rows] : {std::pair<std::string, std::string>{"Wort\tWortart\n", few},
                                     {"WORT\tART\n", Read("clean")},
                                     {"Exported\ttoday\nword\ttag\n", few}}) {
    Write("in", header + rows);
    EXPECT_TRUE(Fails("hmm-train --tagged in in", "--header"));
    EXPECT_EQ(Trained(header + rows, "--header"), Trained(rows));
    EXPECT_NE(Trained(header + rows, "--no-header"), Trained(rows));
  }
}

TEST_F(HmmTagging, ReadsAnyValidConllU) {
  const auto row = [](const std::string& id, const std::string& word, const std::string& tag) {
    return id + "\t" + word + "\t_\t" + tag + "\t_\t_\t_\t_\t_\t_\n";
  };
  const std::string words = row("1", "1", "NUM") + row("2-3", "du", "_") + row("2", "2", "NUM");
  const std::string clean = Trained("1\tNUM\n2\tNUM\n", "--plain");
  for (const std::string& opening :
       {std::string("#\n"), std::string("#sent_id = 1\n"), std::string("# text = word\ttag\n"),
        row("0.1", "is", "AUX")}) {
    EXPECT_EQ(Trained(opening + words + "\n"), clean) << opening;
  }
}

TEST_F(HmmTagging, ASampleRoundTripsWhateverItsStatesAreCalled) {
  Write("odd.json",
        R"({"states": ["=1+1", "\"q", "s\\np", "\\n"], "symbols": ["\"", "#", "-", "a b"],
      "start": {"=1+1": 1}, "transition": [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]],
      "emission": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]})");
  EXPECT_EQ(Output("hmm-sample odd.json -l 4 --format tsv"),
            "\"\t\\=1+1\n#\t\\\"q\n-\ts\\np\na b\t\\\\n\n\n");
  Output(
      "hmm-sample odd.json -o a.tsv; hmm-viterbi odd.json a.tsv --tokens --format tsv | cmp - "
      "a.tsv");
  EXPECT_THAT(Output("hmm-sample odd.json --format tsv | hmm-train --tagged -"),
              HasSubstr(R"("states": ["=1+1", "\"q", "s\\np", "\\n"],
  "symbols": ["\"", "#", "-", "a b", )"));
}

TEST_F(HmmTagging, NamesWhatItCannotRead) {
  const std::pair<std::string, std::string> cases[] = {
      {"\n\n", "in: holds no tagged words"},
      {"a\tX\nb\n", "in:2: 'b' has no tag"},
      {"a\tX\nNew York\n", "in:2: 'New York' has no tag"},
      {"My corpus\na\tX\n", "in:2: has a tab, but the first line has none"},
      {"a,X\n7,500,X\n", "in:2: 3 columns, but the first line has 2"},
      {"a X\nNew York X\n", "in:2: 3 columns, but the first line has 2"},
      {"a\tX\tO\nb\t\tO\n", "in:2: 'b' has no tag"},
      {"a\tX\n\tY\n", "in:2: the word is missing"},
      {"a\tproper noun\n", "the tag 'proper noun' holds white space"},
      {"caf\xE9\tX\n", "in:1: not valid UTF-8"},
      {"1\tThe\tDET\n2\tcat\tNOUN\n", "its lines are numbered"},
      {"# a\tb\n1-2\tdu\t_\n1\tde\tADP\n2\tle\tDET\n\n1\tIl\tPRON\n", "its lines are numbered"},
      {"0,The,DET\n1,cat,NOUN\n\n3,It,PRON\n", "its lines are numbered"},
      {"id,word,tag\na,The,DET\n", "in:1: the first column must be the word"},
      {"a,X\n\"b,Y\nc,Z\n", "a quote is not closed"},
      {"1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n", "every tag is '_'"},
      {"{\"word\": \"a\", \"tag\": \"X\"}\n", "this is JSON"},
  };
  for (const auto& [text, cause] : cases) {
    Write("in", text);
    EXPECT_TRUE(Fails("hmm-train --tagged in -o out", cause));
  }
}

TEST_F(HmmTagging, TakesManyTagsAndTagsThatLookAlike) {
  EXPECT_EQ(
      Output(
          R"(seq -f 'A s%g' 120 | hmm-train --tagged - | grep -o '"s[0-9][0-9]*"' | sort -u | wc -l)"),
      "120\n");
  EXPECT_THAT(Trained("<s>\tBEGIN\na\tNg\nb\tng\n"), HasSubstr(R"(["BEGIN", "Ng", "ng"])"));
}

}  // namespace
}  // namespace latent
