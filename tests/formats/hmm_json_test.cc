#include "formats/hmm_json.h"

#include <gtest/gtest.h>

#include <string>

#include "formats/format_error.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;
using testing::DoubleEq;
using testing::Each;
using testing::ElementsAre;

const std::string kModel = R"({"start": [1, 0],
  "transition": [[0.7, 0.3], [4e-1, 0.6]],
  "emission": [[0.333, 0.333, 0.333], [0.1, 0.3, 0.6]],
  "states": ["low", "h\u00f6her"], "symbols": [1, 2, "x"]})";

std::string Changed(std::string_view from, std::string_view to) {
  return std::string(kModel).replace(kModel.find(from), from.size(), to);
}

TEST(HmmJson, ReadsNamesAndRescalesRoundedRows) {
  const HmmParameters model = ParseHmmJson(kModel);
  EXPECT_THAT(model.start, ElementsAre(1, 0));
  EXPECT_THAT(model.transition, ElementsAre(ElementsAre(0.7, 0.3), ElementsAre(0.4, 0.6)));
  EXPECT_THAT(model.emission[0], Each(DoubleEq(1.0 / 3)));
  EXPECT_EQ(model.states[1], "höher");
  EXPECT_EQ(model.symbols.Find("1"), 0);
  EXPECT_EQ(model.symbols.Find("0"), Alphabet::kAbsent);
}

TEST(HmmJson, NumbersFromZeroWithoutNames) {
  const HmmParameters model =
      ParseHmmJson(R"({"start": [1], "transition": [[1]], "emission": [[0.5, 0.5]]})");
  EXPECT_EQ(model.states[0], "0");
  for (const char* one : {"1", "01", "+1", "1.0", "1.000e+00"}) {
    EXPECT_EQ(model.symbols.Find(one), 1) << one;
  }
  for (const char* other : {"2", "-1", "0.5", "nan", "1x", "4294967296"}) {
    EXPECT_EQ(model.symbols.Find(other), Alphabet::kAbsent) << other;
  }
}

TEST(HmmJson, NamesEachMistake) {
  const std::pair<std::string, std::string> cases[] = {
      {" \n", "empty"},
      {"0 1 2", "not a JSON model"},
      {"{}", "the key 'start' is missing"},
      {R"({"start": [], "transition": [], "emission": []})", "'start' sums to 0"},
      {kModel + kModel, "more text follows"},
      {Changed("transition", "transitions"), "unknown key 'transitions'"},
      {Changed("transition", "start\": [1], \"transition"), "'start' appears twice"},
      {Changed("0.7, 0.3", "1.3, -0.3"), "'transition' holds -0.3"},
      {Changed("0.7, 0.3", "0.7, 0.4"), "'transition' row of state 'low' sums to 1.1"},
      {Changed("0.7, 0.3", "0.7, 0.2, 0.1"), "values as there are states (2), but has 3"},
      {Changed("[0.7, 0.3], ", ""), "'transition' needs as many rows as there are states (2)"},
      {Changed("0.1, 0.3, 0.6", "0.4, 0.6"), "values as there are symbols (3), but has 2"},
      {Changed("[1, 0]", "[1]"), "'start' needs as many values"},
      {Changed("[1, 0]", "[1, NaN]"), "'start' must be a list of numbers"},
      {Changed("[1, 0]", "[1, 0,]"), "no trailing comma"},
      {Changed("[1, 0]", "[1 0]"), "not valid JSON"},
      {Changed("[[0.7, 0.3], [4e-1, 0.6]]", "[0.7, 0.3]"), "must be a list of lists"},
      {Changed("\"x\"", "\"2\""), "the name '2' in 'symbols' appears twice"},
      {Changed("\"x\"", "\"x,y\""), "holds a comma"},
      {Changed("low", "very low"), "holds white space"},
      {Changed("low", ""), "is empty"},
  };
  for (const auto& mistake : cases) {
    EXPECT_THAT([&] { ParseHmmJson(mistake.first); }, ThrowsWith<FormatError>(mistake.second));
  }
}

TEST(HmmJson, NoticesEveryCut) {
  for (size_t size = 0; size < kModel.size(); ++size) {
    EXPECT_THROW(ParseHmmJson(kModel.substr(0, size)), FormatError) << size;
  }
}

}  // namespace
}  // namespace latent::formats
