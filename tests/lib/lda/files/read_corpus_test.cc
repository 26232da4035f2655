#include "lib/lda/files/read_corpus.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>
#include <tuple>

#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::lda {
namespace {

using test::ThrowsWith;
using Cells = std::vector<std::tuple<uint32_t, uint32_t, float>>;

Cells CellsOf(const Corpus& corpus) {
  Cells cells;
  corpus.ForEach([&](const Document& document) {
    for (const auto [term, weight] : document.terms) cells.emplace_back(document.row, term, weight);
  });
  return cells;
}

std::string Matrix(std::string_view form, std::string_view body) {
  return fmt::format("%%MatrixMarket matrix {}\n{}", form, body);
}

std::string Real(std::string_view body) { return Matrix("coordinate real general", body); }

class ReadCorpusTest : public test::Sandbox {
 protected:
  ReadCorpusTest() { context.threads = 3; }

  Cells Parse(std::string_view text, bool transpose = false) {
    MatrixReader matrix(Write("in.mm", text), context, transpose);
    return CellsOf(ReadCorpus(matrix));
  }
};

TEST_F(ReadCorpusTest, EveryFormGivesTheSameDocuments) {
  const Cells expected = {{0, 0, 1}, {0, 2, 12}, {2, 0, 12}};
  const std::vector<std::string> forms = {
      Real("3 3 3                    \n1 1 1\n1 3 12\n3 1 12\n"),
      Real("%\n\n3 3 3\n\n1 1 1.0\n% note\n 1\t3  1.2E1 \n3 1 +12"),
      Real("3 3 3\n1 1 1\n3 1 12\n1 3 12\n"),
      Real("3 3 5\n1 3 11.5\n1 1 1\n1 3 .5\n2 2 0\n3 1 12\n"),
      Real("3 3 4\n1 3 2\n3 1 12\n1 1 1\n1 3 10\n"),
      Matrix("coordinate integer general", "3 3 3\n1 1 1\n1 3 12\n3 1 12\n"),
      Matrix("coordinate unsigned-integer symmetric", "3 3 2\n1 1 1\n3 1 12\n"),
      Matrix("array real general", "3 3\n1\n0\n12\n0\n0\n0\n12\n0\n0\n"),
      Matrix("array integer symmetric", "3 3\n1\n0\n12\n0\n0\n0\n"),
      "%%matrixmarket MATRIX Coordinate REAL General\r\n3 3 3\r\n1 1 1\r\n1 3 12\r\n3 1 12\r\n",
      Real("3 3 3\n1 1 1\n1 3 12\n3 1 12\n").substr(1),
      "\xEF\xBB\xBF" + Real("3 3 3\n1 1 1\n1 3 12\n3 1 12\n"),
      "%%MatrixMarket matrix coordinate real general\r3 3 3\r1 1 1\r1 3 12\r3 1 12\r"};
  for (const std::string& text : forms) EXPECT_EQ(Parse(text), expected) << text;
}

TEST_F(ReadCorpusTest, ReadsPatternsAndTransposes) {
  const std::string pattern = Matrix("coordinate pattern general", "2 3 2\n1 3\n2 1\n");
  EXPECT_EQ(Parse(pattern), (Cells{{0, 2, 1}, {1, 0, 1}}));
  EXPECT_EQ(Parse(pattern, true), (Cells{{0, 1, 1}, {2, 0, 1}}));
  EXPECT_EQ(Parse(Matrix("array real general", "2 3\n0\n4\n0\n0\n5\n0\n")),
            (Cells{{0, 2, 5}, {1, 0, 4}}));
}

TEST_F(ReadCorpusTest, EmptyDocumentsTakeNoMemory) {
  EXPECT_EQ(Parse(Real("4294967295 1 1\n4294967295 1 2\n")), (Cells{{4294967294, 0, 2}}));
  EXPECT_EQ(Parse(Real("2 2 0\n")), Cells());
}

TEST_F(ReadCorpusTest, NamesEachAccident) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "in.mm: empty"},
      {"the cat sat\n", "in.mm:1: not a Matrix Market file"},
      {Matrix("coordinate complex general", ""), ":1: the banner has 'complex'"},
      {Matrix("coordinate real skew-symmetric", ""), ":1: the banner has 'skew-symmetric'"},
      {Matrix("array pattern general", ""), ":1: an array cannot be a pattern"},
      {Real("% only this\n"), "ends before its size line"},
      {Real(std::string(50, ' ') + "\n1 1 1\n"), ":2: unfinished"},
      {Real("1 92 0.03\n"), ":2: the size line is missing"},
      {Real("4294967296 1 1\n"), ":2: 4294967296 rows or columns are more than the limit"},
      {Real("2 2 2\n1 1 1\n"), "only 1 of the 2 entries"},
      {Real("2 2 1\n1 1 1\n2 2 1\n"), "more entries than the 1"},
      {Real("2 2 1\n1 0 1\n"), ":3: column 0: Matrix Market indices are 1-based"},
      {Real("2 2 1\n%\n3 1 1\n"), ":4: row 3 is out of range"},
      {Real("2 2 1\n1 4294967297 1\n"), ":3: column 4294967297 is out of range"},
      {Real("2 2 1\n1.5 1 1\n"), ":3: expected a row number"},
      {Real("2 2 1\n1 1 -1\n"), ":3: the weight '-1' is negative"},
      {Real("2 2 1\n1 1 nan\n"), ":3: the weight 'nan' is not a number"},
      {Real("2 2 1\n1 1 inf\n"), ":3: the weight 'inf' is above the limit"},
      {Real("2 2 1\n1 1 0,5\n"), "write decimals with a point"},
      {Real("2 2 1\n1 1\n"), ":3: expected 'ROW COLUMN WEIGHT'"},
      {Real("2 2 1\n1 1 1 1\n"), ":3: expected 'ROW COLUMN WEIGHT'"},
      {Matrix("coordinate pattern general", "2 2 1\n1 1 3\n"), ":3: expected 'ROW COLUMN',"},
      {Matrix("array real general", "1 2\n1 2\n"), ":3: expected 'WEIGHT'"},
      {Matrix("array real general", "1 1\n1\n2\n"), "more entries than the 1"},
      {Matrix("coordinate real symmetric", "2 3 0\n"), ":2: a symmetric matrix must be square"},
      {Matrix("coordinate real symmetric", "2 2 1\n1 2 1\n"), ":3: an entry above the diagonal"}};
  for (const auto& accident : cases) {
    EXPECT_THAT([&] { Parse(accident.first); }, ThrowsWith(accident.second));
  }
}

TEST_F(ReadCorpusTest, RefusesEveryTruncation) {
  const std::string whole = Real("3 20 3\n1 1 1\n1 13 2\n3 11 4");
  EXPECT_EQ(Parse(whole).size(), 3);
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT([&] { Parse(whole.substr(0, size)); }, ThrowsWith("in.mm")) << size;
  }
}

// Long enough for several blocks of text, with the disorder starting in different ones.
TEST_F(ReadCorpusTest, AnyOrderOfManyEntriesGivesTheirSums) {
  constexpr size_t kEntries = 60'000;
  std::mt19937 random(1);
  Cells cells;
  std::map<std::pair<uint32_t, uint32_t>, float> sums;
  while (cells.size() < kEntries) {
    const auto [row, column, weight] =
        cells.emplace_back(random() % 900, random() % 700, (1 + random() % 8) / 2.0);
    sums[{row, column}] += weight;
  }
  Cells expected;
  for (const auto& [place, sum] : sums) expected.emplace_back(place.first, place.second, sum);

  std::sort(cells.begin(), cells.end());
  std::string text;
  for (const size_t in_order : {kEntries, kEntries - 1000, size_t{0}}) {
    std::shuffle(cells.begin() + in_order, cells.end(), random);
    text = Real(fmt::format("900 700 {}\n", kEntries));
    for (const auto& [row, column, weight] : cells) {
      text += fmt::format("{} {} {}\n", row + 1, column + 1, weight);
    }
    EXPECT_TRUE(Parse(text) == expected) << in_order;
  }
  EXPECT_THAT([&] { Parse(text + "oops\n"); }, ThrowsWith("in.mm:60003: expected"));
}

}  // namespace
}  // namespace latent::lda
