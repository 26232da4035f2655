#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

class HmmTagging : public test::Sandbox {
 protected:
  HmmTagging() {
    std::filesystem::copy(test::SourcePath("docs/examples/tagged.tsv"), Path("clean"));
    Output("hmm-train --tagged clean -o model.json");
  }

  std::string Tags(const std::string& sentence) const {
    Write("sentence", sentence);
    return Output("tr ' ' '\\n' < sentence | hmm-viterbi model.json --tokens");
  }
};

TEST_F(HmmTagging, ReproducesItsTrainingText) {
  Output("hmm-viterbi model.json clean --tokens --format tsv | cmp - clean");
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
                      hmm-viterbi model.json --tokens | wc -w)"),
            "7\n");
  Output(R"(printf '<unknown>\tX\n' | hmm-train --tagged - -o model.json)");
  EXPECT_EQ(Output("echo word | hmm-viterbi model.json -q"), "X\n");
}

TEST_F(HmmTagging, TellsACommaInATagFromOneBetweenColumns) {
  const auto train = [&](const std::string& text) {
    Write("in", text);
    return Output("hmm-train --tagged in");
  };
  EXPECT_EQ(train("dogs N,pl\nbark V,pl\n"), train("dogs\tN,pl\nbark\tV,pl\n"));
  const std::string with_tabs = train("New York\tN\nsleeps\tV\n");
  EXPECT_EQ(train("word,tag\nNew York,N\nsleeps,V\n"), with_tabs);
  EXPECT_EQ(train("\"New York\",N\nsleeps,V\n"), with_tabs);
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
      {"1\tThe\tDET\n2\tcat\tNOUN\n3\tsat\tVERB\n\n1\tIt\tPRON\n", "the first column"},
  };
  for (const auto& [text, cause] : cases) {
    Write("in", text);
    EXPECT_TRUE(Fails("hmm-train --tagged in -o out", cause));
  }
  EXPECT_TRUE(Fails("seq -f 'X w%g' 200 | hmm-train --tagged - -o out", "200 tags for only 1"));
}

TEST_F(HmmTagging, WarnsOfLikelyAccidents) {
  const std::pair<std::string, std::string> cases[] = {
      {R"(printf 'Wort\tArt\n'; for i in {1..20}; do cat clean; done)", "if it is a header"},
      {"awk '{print $2, $1}' clean", "the first column must be the word"},
      {"sed 2s/VERB/Verb/ clean", "'Verb' and 'VERB' differ only in case"},
  };
  for (const auto& [script, warning] : cases) {
    EXPECT_THAT(Output("(" + script + ") | hmm-train --tagged - -o out 2>&1"),
                testing::HasSubstr(warning));
  }
}

}  // namespace
}  // namespace latent
