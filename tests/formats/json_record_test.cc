#include "formats/json_record.h"

#include <gmock/gmock.h>

#include "formats/format_error.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;

TEST(JsonRecord, FindsFieldsByPathAndKeepsTheirSpelling) {
  JsonRecordParser parser({"meta.text", "id", "tags", "absent", "id"});
  const auto fields = parser.Parse(
      R"( {"list": [{"id": 1}], "id" : 624430012345678901234567 , "tags": ["a\n", 2, null],)"
      R"( "meta": {"id": 0, "text": "\u00e9\t\"x\""}, "n": [NaN, -1e999, {}, []]} )");
  EXPECT_EQ(fields[0].text, "é\t\"x\"");
  EXPECT_EQ(fields[0].raw, R"("\u00e9\t\"x\"")");
  EXPECT_EQ(fields[1].raw, "624430012345678901234567");
  EXPECT_EQ(fields[4].raw, fields[1].raw);
  EXPECT_THAT(fields[2].items, testing::ElementsAre("a\n", "2", ""));

  parser.Parse(R"({"meta.text": null})");
  EXPECT_EQ(fields[0].type, Field::Type::kNull);
  EXPECT_EQ(fields[1].type, Field::Type::kMissing);
}

TEST(JsonRecord, ALoneSurrogateBecomesTheReplacementCharacter) {
  JsonRecordParser parser({"t"});
  const auto fields = parser.Parse(R"({"t": "\ud83d\ude00 \ud83d \\ud83d \ude00"})");
  EXPECT_EQ(fields[0].text, "😀 \uFFFD \\ud83d \uFFFD");
  EXPECT_EQ(fields[0].raw, R"("\ud83d\ude00 \ud83d \\ud83d \ude00")");
}

TEST(JsonRecord, DamageAnywhereIsAnError) {
  JsonRecordParser parser({"t"});
  const std::string record = R"({"t": "x", "o": {"a": [1, true, "s"]}, "z": null})";
  for (size_t length = 0; length < record.size(); ++length) {
    EXPECT_THROW(parser.Parse(record.substr(0, length)), FormatError) << length;
  }
  for (const char* line :
       {R"({"t": "x"}{"t": "y"})", R"({"t": "x"}})", R"({"t": "x",})", R"({"t": "x", "o": [1 2]})",
        R"({"t": "x", "o": tru})", R"({"t": "x", "o": })", R"({"t": "\q"})", R"(["t"])", "{'t': 1}",
        R"({"t": "x", "o": [1,]})", R"({"t": "x", "o": "a": 1})", "{\"t\": \"\xFF\"}"}) {
    EXPECT_THROW(parser.Parse(line), FormatError) << line;
  }
  const std::string deep = "{\"t\":" + std::string(5000, '[') + std::string(5000, ']') + "}";
  EXPECT_THAT([&] { parser.Parse(deep); }, ThrowsWith("nested more than"));
}

TEST(JsonRecord, StringsAreEscaped) {
  std::string json;
  AppendJsonString(json, "é\"\\\t");
  AppendJsonString(json, "\xE9");
  EXPECT_EQ(json, R"("é\"\\\u0009""\\xe9")");
}

}  // namespace
}  // namespace latent::formats
