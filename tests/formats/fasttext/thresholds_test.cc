#include "formats/fasttext/thresholds.h"

#include <gmock/gmock.h>

#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

std::vector<LabelThreshold> Parse(std::string_view text) {
  return ParseThresholds(text, [](std::string_view name) {
    return name == "en" || name == "de" || name == "#food" || name == "Paris,TX";
  });
}

TEST(Thresholds, EveryCommonLayoutReads) {
  for (const char* text :
       {"en 0.5\nde\t.25\n", "label threshold\nen\u00A00,5\nde = 0.25 # sure\n", "en;0,5\nde=0.25",
        "sep=;\nen;0,5;\n;;\nde;0,25;", "en,\"0,5\"\nde,0.25",
        "label,threshold\r\n\"en\",\"0.5\"\r\nde, 0.25,\r\n",
        "Our cuts, May\n\nThreshold;note;Label\n0,5;\"a;\nb\";en\n;;\n0,25;;de\n",
        "score\tlang\tthreshold\n0.9\ten\t0.5\n0.9\tde\t0.25\n", "en,0.5\nlabel,threshold\nde,0.25",
        "---\n# ours\nen: 0.5\n\n'de':   25e-2 # sure", "en: 0.5\n  de: 0.25",
        "thresholds:\n  en: 0.5\n  de: 0.25", R"({"en": 0.5, "d\u0065": 0.25})",
        "{\"en\":0.5}\n{\"de\":0.25}\n"}) {
    EXPECT_THAT(Parse(text), ElementsAre(FieldsAre("en", 0.5, _), FieldsAre("de", 0.25, _)))
        << text;
  }
}

TEST(Thresholds, ALabelIsNeverACommentOrAHeader) {
  for (const char* text :
       {"#food,0.99\nen,0.1", "#food: 0.99\nen: 0.1", "# cuts\n#food 0.99\nen 0.1",
        "label,threshold\n#food,0.99\n# none\nen,0.1"}) {
    EXPECT_THAT(Parse(text), ElementsAre(FieldsAre("#food", 0.99, _), FieldsAre("en", 0.1, _)))
        << text;
  }
  EXPECT_THAT(Parse("\nParis,TX 1.00001"), ElementsAre(FieldsAre("Paris,TX", 1.00001, 2)));
}

TEST(Thresholds, AnEntryThatCannotBeReadIsAnError) {
  for (const char* text :
       {"en 65", "en 0.5\nde", "0.5", "en -0.1", "en 0.5\nde nan", "en:\nde: 0.5", "en,n/a\nde,0.5",
        "en: min\nde: 0.5", "en,min\nde,0.5", "en: [0.5]", ",,a", "label,threshold\nen,0,5",
        "label,threshold\nen", "en,0.5,0.6"}) {
    EXPECT_THAT([&] { Parse(text); }, test::ThrowsWith("expected a label and a number")) << text;
  }
  EXPECT_THAT([&] { Parse(R"({"en": 0.5)"); }, test::ThrowsWith("not valid JSON"));
  EXPECT_THAT([&] { Parse("# none\n"); }, test::ThrowsWith("holds no thresholds"));
}

}  // namespace
}  // namespace latent::formats
