// What the lda- tools do with the other columns of records: groups, and carried cells.
#include <gmock/gmock.h>

#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class LdaColumnsTest : public test::TopicsSandbox {
 protected:
  LdaColumnsTest() { Output("lda-train in.mm --vocab ids --topics 5 -o m"); }

  std::string Command(const std::vector<std::string>& values, const std::string& flags) const {
    std::string table = "when,text\n";
    for (const std::string& value : values) table += value + ",flour\n";
    Write("t.csv", table);
    return "lda-topics m --corpus t.csv --field text --over when --prevalence " + flags;
  }

  // Each group, with its number of documents.
  std::string Groups(const std::vector<std::string>& values, const std::string& flags = "") const {
    return Output(Command(values, flags) +
                  R"( | awk -F , '$2 == "0" { printf "%s:%s ", $1, $4 }')");
  }
};

TEST_F(LdaColumnsTest, GroupsAreInTheOrderOfTheirValues) {
  EXPECT_EQ(Groups({"10", "b", "", "9", "10.0", "a", "-1"}), "-1:1 9:1 10:2 a:1 b:1 :1 ");
  EXPECT_EQ(Groups({"1999", "1990", "2001-05-06", "-3"}, "--every 10"), "-10:1 1990:2 2000:1 ");
  EXPECT_EQ(Groups({"0.3", "0.39"}, "--every 0.1"), "0.3:2 ");
  const std::vector<std::string> dates = {"2021-03-04T10:00:00Z", "2021/3/5", "2020-12-31 23:59"};
  EXPECT_EQ(Groups(dates, "--every year"), "2020:1 2021:2 ");
  EXPECT_EQ(Groups(dates, "--every month"), "2020-12:1 2021-03:2 ");
  EXPECT_EQ(Groups(dates, "--every day"), "2020-12-31:1 2021-03-04:1 2021-03-05:1 ");
  EXPECT_EQ(Groups({"NA", "1991", "#N/A", "", "<NA>", "null"}, "--every 10"), "1990:1 :5 ");
  EXPECT_EQ(Groups({"NA", "SA", "EU"}), "EU:1 SA:1 NA:1 ");
  EXPECT_EQ(Groups({"1609459200001", "1609459200002"}, "--every 1"),
            "1609459200001:1 1609459200002:1 ");
}

TEST_F(LdaColumnsTest, ReadsDatesAsSpreadsheetsWriteThem) {
  EXPECT_EQ(Groups({"20210304", "4.3.2021", "2021年3月4日"}, "--every day"), "2021-03-04:3 ");
  EXPECT_EQ(Groups({"1/5/2022", "12/31/2020", "31/12/2020"}, "--every year"), "2020:2 2022:1 ");
  EXPECT_EQ(Groups({"1/5/2022", "12/1/2020"}, "--date-order mdy"), "2020-12-01:1 2022-01-05:1 ");
  EXPECT_EQ(Groups({"1/5/2022"}, "--date-order dmy --every month"), "2022-05:1 ");
  EXPECT_TRUE(Fails(Command({"1/5/2022"}, ""), "--date-order"));
  EXPECT_TRUE(Fails(Command({"12/31/2020"}, "--date-order dmy --every day"), "not a date"));
}

TEST_F(LdaColumnsTest, WarnsOfDocumentsThatAreInNoGroup) {
  Write("t.csv", "when,text\n1,flour\n2,zzz\n");
  EXPECT_THAT(Shell("lda-topics m --corpus t.csv --field text --over when --prevalence").err,
              HasSubstr("are in no group: 1"));
}

TEST_F(LdaColumnsTest, RefusesADateThatMayMeanAnother) {
  for (const char* date : {"3/4/2021", "2021-02-30", "2021", "March 2021", "1614816000"})
    EXPECT_TRUE(Fails(Command({"2021-01-01", date}, "--every month -o out.csv"), "t.csv:3: "))
        << date;
}

TEST_F(LdaColumnsTest, CarriesColumnsFromEveryFormat) {
  Write("t.csv", "ID;party;Text;note\n7;\"Left, the\";flour;=SUM(A1)\n");
  Write("t.jsonl", R"({"id": 7, "year": 1990, "text": "flour", "tags": ["a", "b"], "note": null})"
                   "\n");
  const std::string flags = " --field text --id-field id --carry ";
  const std::string cut = " | sed -E 's/,(topic_0|0[.]|\"topics).*//'";
  EXPECT_EQ(Output("lda-infer m t.csv --format csv" + flags + "all" + cut),
            "id,party,note,known_words\n7,\"Left, the\",'=SUM(A1),1\n");
  EXPECT_EQ(Output("lda-infer m t.jsonl --format csv" + flags + "all" + cut),
            "id,year,tags,note,known_words\n7,1990,a b,,1\n");
  EXPECT_EQ(Output("lda-infer m t.jsonl --format jsonl" + flags + "note,year" + cut),
            R"({"id":7,"note":null,"year":1990,"known_words":1)"
            "\n");
  EXPECT_TRUE(
      Fails("lda-infer m t.jsonl --field text --carry all -o out.csv", "add --id-field id"));
  EXPECT_TRUE(Fails("lda-infer m t.csv -o out.csv" + flags + "year", "year"));

  Write("u.csv", "ID;party;Text;note;more\n8;a;flour;b;c\n");
  EXPECT_TRUE(Fails("lda-infer m t.csv u.csv -o out.csv" + flags + "all", "its columns"));
  Write("u.jsonl", R"({"id": 1, "text": "flour"})"
                   "\n"
                   R"({"id": 2, "text": "oven", "more": 3})");
  EXPECT_TRUE(Fails("lda-infer m u.jsonl -o out.csv" + flags + "all",
                    "u.jsonl:2: the first record lacks the key 'more'"));
}

TEST_F(LdaColumnsTest, FindsTheDocumentsOnTheSameSubject) {
  Write("text", "flour butter\npiano chord\nzzz\noven dough\nmelody tempo\n");
  EXPECT_EQ(Output("lda-similar m text --top 1 | cut -f 1,2,4"),
            "query\tid\ttext\n1\t4\toven dough\n2\t5\tmelody tempo\n4\t1\tflour "
            "butter\n5\t2\tpiano chord\n");
  EXPECT_THAT(Output("lda-similar m text --text 'Chord, piano' --top 1"),
              HasSubstr("Chord, piano\t2\t0.0000\t"));
  EXPECT_TRUE(Fails("lda-similar m text --to 3", "has the id '3'"));
  EXPECT_TRUE(Fails("lda-similar m text --text zzz", "knows no word"));
}

TEST_F(LdaColumnsTest, DocumentsWithoutAUnitStayApart) {
  Write("t.csv", "year,speech,text\n1,NA,flour\n1,NA,goal\n1,a,flour\n1,a,goal\n");
  EXPECT_EQ(Output("lda-topics m --corpus t.csv --field text --over year --unit speech --prevalence"
                   " | tail -1 | cut -d , -f 4"),
            "3\n");
}

TEST_F(LdaColumnsTest, GroupsAreReadAsTheyAreTyped) {
  EXPECT_EQ(Groups({"caf\u00e9", "cafe\u0301"}), "caf\u00e9:2 ");
  const std::string command =
      "lda-topics m --corpus t.csv --field text --over n --every 1 --prevalence";
  Write("t.csv", "n;text\n1,5;flour\n1;flour\n");
  EXPECT_THAT(Output(command), HasSubstr("\n1,0,"));
  Write("t.csv", "n;text\n1.250;flour\n990;flour\n");
  EXPECT_TRUE(Fails(command + " -o out", "may mark thousands"));
}

}  // namespace
}  // namespace latent
