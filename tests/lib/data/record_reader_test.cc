#include "lib/data/record_reader.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "lib/data/record_writer.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::data {
namespace {

using test::ThrowsWith;
using testing::ElementsAre;
using Strings = std::vector<std::string>;

class Records : public test::Sandbox, public Observer {
 protected:
  // Each record as "id=text".
  Strings ReadAll(const RecordInputs& inputs, const RecordRequest& request = {}) {
    RecordReader reader(inputs, context, request);
    RecordParser parser = reader.MakeParser();
    Strings records;
    ErrorCounter errors;
    for (RecordBlock block; reader.Next(block);) {
      errors.Merge(parser.Parse(block, [&](const Record& record) {
        records.push_back(fmt::format("{}={}", record.id.text, record.text));
      }));
    }
    errors.Conclude(inputs.errors, *this);
    return records;
  }

  Strings Texts(std::string_view name, std::string_view contents) {
    return ReadAll({.paths = {Write(name, contents)}, .fields = {"text"}});
  }

  // The records with a field added to each.
  std::string Extended(const Strings& paths) {
    RecordReader reader(
        {.paths = paths, .fields = {"text"}}, context,
        {.added_fields = {{"tag", "choose another name with --tag"}}, .needs_one_layout = true});
    RecordParser parser = reader.MakeParser();
    RecordBatch out;
    for (RecordBlock block; reader.Next(block);) {
      const RecordWriter writer(FormatOf(*block.layout), block.layout, {.fields = {{"tag"}}});
      if (block.opens_inputs) out.bytes += writer.Header();
      parser.Parse(block, [&](const Record& record) {
        writer.Append(out, record, std::array{TextField("=a,b")});
      });
    }
    return out.bytes;
  }

  void Warn(std::string_view message) override { warnings.emplace_back(message); }

  Strings warnings;
};

TEST_F(Records, ATableAsASpreadsheetSavesItGivesTheCleanResult) {
  for (const char* table : {
           "id,text\n7,\"a, b\nc\"\n8,d\n",
           "\uFEFFSpeeches, 2024;\r\n;\r\nID;Text \r\n7;\"a, b\nc\"\r\n;\r\n8; d\r\n;\r\n",
           "sep=,\n\"text\",\"id\",\n\"a, b\nc\",\"7\",\n\"d\",\"8\",",
           "id\ttext\r7\t\"a, b\rc\"\r8\td\r",
           "text\n\"a, b\nc\"\n\nd\n",
           "id,text\r\r\n7,\"a, b\nc\"\r\r\n\uFEFFid,text\r\r\n8,d\r\r\n",
           "{\"text\": \"a, b\\nc\"}\n\uFEFF{\"text\": \"d\"}\n",
       }) {
    EXPECT_THAT(Texts("in", table), ElementsAre("1=a, b\nc", "2=d")) << table;
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Records, AnErrorKeepsItsFlagOutOfItsCause) {
  using test::ThrowsWithRemedy;
  const Strings latin1 = {Write("latin1", "caf\xE9\nfine\n")};
  const Strings json = {Write("json", R"({"text": "a", "tag": 1})")};
  EXPECT_THAT([&] { ReadAll({.paths = latin1, .errors = {OnError::kSkip}}); },
              ThrowsWithRemedy("utf-8 (1 of 2 records are bad, over --max-skipped 10%)"));
  EXPECT_THAT([&] { ReadAll({.paths = json}); }, ThrowsWithRemedy("--field"));
  EXPECT_THAT([&] { ReadAll({.paths = json, .id_field = "id"}); },
              ThrowsWithRemedy("needs --field"));
  EXPECT_THAT([&] { ReadAll({.paths = json, .fields = {"text"}, .plain = true}); },
              ThrowsWithRemedy("--plain"));
  EXPECT_THAT([&] { Extended(json); }, ThrowsWithRemedy("'tag'; choose another name with --tag"));
}

TEST_F(Records, ALoneCellKeepsItsQuotesOrGainsThem) {
  EXPECT_EQ(Extended({Write("in", "text\n\"a\"\nb, c\n\"d\" e\n")}),
            "text,tag\n\"a\",\"'=a,b\"\n\"b, c\",\"'=a,b\"\n\"\"\"d\"\" e\",\"'=a,b\"\n");
}

TEST_F(Records, SeveralFieldsAreJoined) {
  for (const char* records : {"id,title,text\nx,a,b\n", R"({"id":"x","title":"a","text":"b"})"}) {
    EXPECT_THAT(
        ReadAll({.paths = {Write("in", records)}, .fields = {"title", "text"}, .id_field = "id"}),
        ElementsAre("x=a b"));
  }
}

TEST_F(Records, ATableWithTwoReadingsIsRefusedAtItsLine) {
  EXPECT_THAT([&] { Texts("in", "id,text\n1,\"a\nb\"\n2,c, d\n"); },
              ThrowsWith("in:4: the row has 3 cells and the header 2"));
  EXPECT_THAT([&] { Texts("in", "id,text\n1,a\nb\n"); }, ThrowsWith("in:3: the row has 1 cells"));
  EXPECT_THAT([&] { Texts("in", "id\ttext\n1\t\"a\n2\tb\"\n"); }, ThrowsWith("in:2: a quote here"));
  EXPECT_THAT([&] { Texts("in", "id,body\n1,a\n"); },
              ThrowsWith("has 'text'; it opens with 'id,body'"));
}

TEST_F(Records, AFieldMustBeThereAndBeText) {
  EXPECT_THAT([&] { Texts("in", "{\"text\": null}\n{\"a\": 1}"); },
              ThrowsWith("in:2: the record has no field 'text'"));
  EXPECT_THAT([&] { Texts("in", R"({"text": 1})"); },
              ThrowsWith("in:1: the field 'text' is not a string"));
  EXPECT_THAT(
      [&] {
        ReadAll({.paths = {Write("in", R"({"text": "a", "id": [1]})")},
                 .fields = {"text"},
                 .id_field = "id"});
      },
      ThrowsWith("in:1: the field 'id' is not a single value"));
}

TEST_F(Records, OtherFormatsAreNotReadAsLinesUnlessPlain) {
  for (const auto& [name, contents, cause] : std::vector<std::array<std::string, 3>>{
           {"a.CSV", "party,speech\n", "a table"},
           {"a", "id;party;speech\n", "a table"},
           {"a", "Datum;Partei;Rede\n1.2.2020;A;Guten Tag\n", "a table"},
           {"a", ",speech\n0,\"a, b\nc\"\n", "a table"},
           {"a", "\n{\"text\": \"a\"}\n", "JSON"},
           {"a", "[\n  {\n", "JSON"},
           {"a", "<?xml version=\"1.0\"?>\n", "XML"},
           {"a", "WARC/1.0\r\n", "a web archive"}}) {
    RecordInputs inputs{.paths = {Write(name, contents)}};
    EXPECT_THAT([&] { ReadAll(inputs); }, ThrowsWith("this is " + cause));
    inputs.plain = true;
    EXPECT_THAT(ReadAll(inputs), testing::Not(testing::IsEmpty()));
  }
  for (const std::string line :
       {"%PDF-1.4 page", "{\\rtf1 a", "{\"Hello\" she said}", "mind, body, soul", "BZh"}) {
    EXPECT_THAT(ReadAll({.paths = {Write("a", line)}}), ElementsAre("1=" + line));
  }
}

TEST_F(Records, WordsBetweenCommasAreNoHeaderWithoutARowBelow) {
  for (const char* text : {"red,green\nblue,grey\n", "Hello,world\nHow are you\n"}) {
    EXPECT_THAT(ReadAll({.paths = {Write("a", text)}}), testing::SizeIs(2)) << text;
  }
}

TEST_F(Records, TextMustBeValidInItsEncoding) {
  const Strings latin = {Write("latin", "a\ncaf\xe9\n")};
  EXPECT_THAT([&] { ReadAll({.paths = latin}); }, ThrowsWith("latin:2: not valid UTF-8; name its"));
  EXPECT_THAT(ReadAll({.paths = latin, .encoding = "latin1"}), ElementsAre("1=a", "2=café"));
  EXPECT_THAT(ReadAll({.paths = latin, .encoding = "bytes"}), ElementsAre("1=a", "2=caf\xe9"));
  const Strings nul = {Write("nul", std::string("a\0b", 3))};
  EXPECT_THAT([&] { ReadAll({.paths = nul}); }, ThrowsWith("nul:1: has NUL bytes"));
  EXPECT_THAT(ReadAll({.paths = nul, .encoding = "UTF-8"}), ElementsAre(std::string("1=a\0b", 5)));
}

TEST_F(Records, TheFirstLineEndDecides) {
  const std::string long_line(2 << 20, 'a');
  EXPECT_THAT(ReadAll({.paths = {Write("in", long_line + "\nb\rc\n")}}),
              ElementsAre("1=" + long_line, "2=b\rc"));
  EXPECT_THAT(ReadAll({.paths = {Write("in", long_line + "\rb\r")}}),
              ElementsAre("1=" + long_line, "2=b"));
  const Strings mixed = {Write("in", "a\rb\nc\n")};
  EXPECT_THAT([&] { ReadAll({.paths = mixed}); }, ThrowsWith("ends in CR and a later one in LF"));
  EXPECT_THAT(ReadAll({.paths = mixed, .encoding = "bytes"}), ElementsAre("1=a\rb", "2=c"));
}

TEST_F(Records, AFolderGivesEachFileOnceAndSkipsOnlyWhenAsked) {
  Output(
      "mkdir -p d/2024 d/.git; echo -n a >d/2024/a; echo x >d/.git/x; : >d/_SUCCESS;"
      "ln -s 2024 d/0-latest; ln -s .. d/2024/up; ln -s 2024/a d/0-a; echo -n b >d/b");
  RecordInputs inputs{.paths = {Path("d")}};
  EXPECT_THAT(ReadAll(inputs), ElementsAre("2024/a=a", "b=b"));

  Output("ln -s nowhere d/c; seq 1000 | gzip | head -c 100 >d/e || true");
  EXPECT_THAT([&] { ReadAll(inputs); }, ThrowsWith("d/c: cannot open"));
  inputs.errors.on_error = OnError::kSkip;
  EXPECT_THAT([&] { ReadAll(inputs); },
              ThrowsWith("2 of 4 records are bad, over --max-skipped 10%"));
  inputs.errors.max_skipped = 0.5;
  EXPECT_THAT(ReadAll(inputs), ElementsAre("2024/a=a", "b=b"));
  EXPECT_THAT(warnings, ElementsAre(testing::EndsWith("(records skipped: 2)")));
}

TEST_F(Records, ShardsOfAnyMixOfFilesAddUpToTheWhole) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    RecordInputs inputs{.fields = {"text"}};
    for (int file = 0; file < 3; ++file) {
      const bool is_table = random() % 2 == 0;
      std::string text = is_table ? "title\nid,text\n" : "";
      for (int rows = random() % 12; rows > 0; --rows) {
        text += is_table ? fmt::format("1,\"{}\n2,{}\"\n", random(), random())
                         : fmt::format("{{\"text\":\"{}\"}}\n", random());
        if (random() % 4 == 0) text += "\n";
      }
      inputs.paths.push_back(Write(std::to_string(file), text));
    }
    const Strings whole = ReadAll(inputs);
    const RecordRequest request{.block_bytes = 1 + random() % 50};
    Strings joined;
    for (inputs.shard.count = 2 + random() % 7; inputs.shard.index < inputs.shard.count;
         ++inputs.shard.index) {
      for (const std::string& record : ReadAll(inputs, request)) joined.push_back(record);
    }
    ASSERT_EQ(joined, whole) << trial;
  }
}

TEST_F(Records, AreWrittenAgainByteForByteWithTheAddedField) {
  const std::string table = Write("a", "title\nid; text\r\n1; \"a\nb\"\r\n");
  EXPECT_EQ(Extended({table, table}),
            "id; text;tag\r\n1; \"a\nb\";\"'=a,b\"\r\n1; \"a\nb\";\"'=a,b\"\r\n");
  EXPECT_EQ(Extended({Write("b", "text\na, b\n")}), "text,tag\n\"a, b\",\"'=a,b\"\n");
  EXPECT_EQ(Extended({Write("b", "id\ttext\n")}), "id\ttext\ttag\n");
  const std::string json = Write("c", "{\"text\": \"\\u0061\" } \r\n");
  EXPECT_EQ(Extended({json}), "{\"text\": \"\\u0061\" ,\"tag\":\"=a,b\"} \r\n");
  EXPECT_THAT([&] { Extended({table, json}); }, ThrowsWith("c: its format or its columns are not"));
  EXPECT_THAT([&] { Extended({Write("d", "text,Tag\n")}); }, ThrowsWith("another name with --tag"));
}

}  // namespace
}  // namespace latent::data
