#include "formats/hmm/hmm_json.h"

#include <gtest/gtest.h>

#include <algorithm>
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
  EXPECT_THAT(model.start.Dense(), ElementsAre(1, 0));
  EXPECT_THAT(model.transition, ElementsAre(Distribution{0.7, 0.3}, Distribution{0.4, 0.6}));
  EXPECT_THAT(model.emission[0].Dense(), Each(DoubleEq(1.0 / 3)));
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

std::string Written(const HmmParameters& model) {
  std::string text;
  WriteHmmJson(model, [&](std::string_view bytes) { text += bytes; });
  return text;
}

void ExpectRoundTrip(const HmmParameters& model) {
  const HmmParameters copy = ParseHmmJson(Written(model));
  EXPECT_TRUE(std::ranges::equal(copy.states.Names(), model.states.Names()));
  EXPECT_TRUE(std::ranges::equal(copy.symbols.Names(), model.symbols.Names()));
  EXPECT_EQ(copy.symbols.is_numbers(), model.symbols.is_numbers());
  EXPECT_EQ(copy.start, model.start);
  EXPECT_EQ(copy.transition, model.transition);
  EXPECT_EQ(copy.emission, model.emission);
}

TEST(HmmJson, ReadsSparseRowsBesideLists) {
  const HmmParameters model = ParseHmmJson(R"({"start": {"b": 1},
      "transition": [{"b": 0.25, "a": 0.75}, [0, 1]],
      "emission": [{"1,000": 1, "New York": 0}, {"New York": 1}],
      "states": ["a", "b"], "symbols": ["New York", "1,000"]})");
  EXPECT_EQ(model.start, Distribution({0, 1}));
  EXPECT_THAT(model.transition, ElementsAre(Distribution{0.75, 0.25}, Distribution{0, 1}));
  EXPECT_THAT(model.emission, ElementsAre(Distribution{0, 1}, Distribution{1, 0}));
  ExpectRoundTrip(model);
}

TEST(HmmJson, WritesSmallModelsAsAPersonWould) {
  HmmParameters model = ParseHmmJson(Changed("0.333, 0.333, 0.333", "1, 5e-324, 0"));
  EXPECT_EQ(Written(model), R"({
  "states": ["low", "höher"],
  "symbols": ["1", "2", "x"],
  "start": [1, 0],
  "transition": [
    [0.7, 0.3],
    [0.4, 0.6]
  ],
  "emission": [
    [1, 5e-324, 0],
    [0.1, 0.3, 0.6]
  ]
}
)");
  ExpectRoundTrip(model);
  ExpectRoundTrip(ParseHmmJson(kModel));
  model.symbols.Add("caf\xe9");
  EXPECT_THAT([&] { Written(model); }, ThrowsWith<FormatError>("is not UTF-8"));
}

TEST(HmmJson, ALargeSparseModelCostsOnlyItsEdges) {
  constexpr uint32_t kSize = 100'000;
  HmmParameters model{.states = Alphabet::Numbers(kSize),
                      .symbols = Alphabet::Numbers(kSize),
                      .start = Distribution::Sparse(kSize, {{7, 1}})};
  for (uint32_t i = 0; i < kSize; ++i) {
    model.transition.push_back(
        Distribution::Sparse(kSize, {{i, 0.5}, {(i + 1) % kSize, 0.3}, {(i + 9) % kSize, 0.2}}));
    model.emission.push_back(Distribution::Sparse(kSize, {{i / 2, 1}}));
  }
  EXPECT_LT(Written(model).size(), 100 * kSize);
  ExpectRoundTrip(model);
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
      {Changed("\"x\"", R"("x\ny")"), "holds a line break"},
      {Changed("[1, 0]", R"({"high": 1})"), "'start' names 'high', which is not among the states"},
      {Changed("[1, 0]", R"({"low": 0.5, "low": 0.5})"), "names 'low' twice"},
      {Changed("[1, 0]", R"({"low": -1})"), "'start' holds -1"},
      {Changed("[0.7, 0.3]", "{}"), "'transition' row of state 'low' sums to 0"},
      {Changed("[1, 2, \"x\"]", "4000000000"), "symbols are more than the limit"},
      {R"({"start": [1], "transition": [[1]], "emission": [{"0": 1}]})", "need the key 'symbols'"},
      {Changed("low", "very low"), "holds white space"},
      {Changed("low", ""), "is empty"},
  };
  for (const auto& mistake : cases) {
    EXPECT_THAT([&] { ParseHmmJson(mistake.first); }, ThrowsWith<FormatError>(mistake.second));
  }
}

}  // namespace
}  // namespace latent::formats
