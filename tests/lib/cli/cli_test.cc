#include <gmock/gmock.h>

#include "lib/cli/console.h"
#include "lib/cli/flag.h"
#include "lib/cli/parser.h"
#include "tests/support/throws.h"

namespace latent::cli {
namespace {

using test::ThrowsWith;

// The assignments that a command line makes, in the order in which the flags are declared.
std::string Parse(const std::vector<std::string>& arguments) {
  std::string seen;
  Usage usage{{"tool", "Summary", "example"}};
  std::deque<Flag>& flags = usage.flags;
  for (const std::string names : {"FILE", "-o,--output", "-k", "--label", "--prob"}) {
    flags.push_back({.names = names, .assign = [&seen, names](const std::string& value) {
                       seen.append(names).append("=").append(value).append(" ");
                     }});
  }
  flags.front().arity = Flag::Arity::kMany;
  flags.back().arity = Flag::Arity::kSwitch;
  ParseArguments(usage, arguments);
  return seen;
}

TEST(Parser, LongFlagsTakeOneDashOrTwo) {
  for (const char* flag : {"-o", "-output", "--output"}) {
    EXPECT_EQ(Parse({flag, "x"}), "-o,--output=x ");
  }
  EXPECT_EQ(Parse({"-output=a=b", "-prob"}), "-o,--output=a=b --prob= ");
}

TEST(Parser, ValuesMayLookLikeFlags) {
  EXPECT_EQ(Parse({"-k", "-1", "-label", "-x-"}), "-k=-1 --label=-x- ");
  EXPECT_EQ(Parse({"-k-1"}), "-k=-1 ");
  EXPECT_EQ(Parse({"--", "-output"}), "FILE=-output ");
}

TEST(Parser, PositionalsAreKeptAsTheyAre) {
  EXPECT_EQ(Parse({"a b", "-k", "1", "-", "[x,y]", "++"}),
            "FILE=a b FILE=- FILE=[x,y] FILE=++ -k=1 ");
}

TEST(Parser, TheLastValueWins) { EXPECT_EQ(Parse({"-k", "1", "-k", "2"}), "-k=2 "); }

TEST(Parser, MistakesAreNamed) {
  EXPECT_THAT([] { Parse({"-outptu", "x"}); }, ThrowsWith<UsageError>("did you mean --output?"));
  EXPECT_THAT([] { Parse({"-oops"}); }, ThrowsWith<UsageError>("unknown flag '-oops'"));
  EXPECT_THAT([] { Parse({"-o", "--prob"}); }, ThrowsWith<UsageError>("-o needs a value"));
  EXPECT_THAT([] { Parse({"--prob=0"}); }, ThrowsWith<UsageError>("--prob takes no value"));
}

TEST(Flag, NumbersAreDecimalWholeAndInRange) {
  EXPECT_EQ(ParseInRange<int32_t>("010", {}), 10);
  EXPECT_EQ(ParseInRange<double>("+.5e1", {}), 5);
  for (const char* text : {"", "1.5", "1x", "0x10", "0"}) {
    EXPECT_THAT([&] { ParseInRange<int32_t>(text, {1}); },
                ThrowsWith("a whole number of at least 1"));
  }
  for (const char* text : {"nan", "0,5", "0", "-1"}) {
    EXPECT_THAT([&] { ParseInRange<float>(text, {kAboveZero}); }, ThrowsWith("a number above 0"));
  }
  EXPECT_THAT([] { ParseInRange<uint64_t>("-1", {}); }, ThrowsWith("of at least 0"));
  EXPECT_THAT([] { ParseInRange<int32_t>("3000000000", {}); }, ThrowsWith("too large"));
}

TEST(Console, ProgressShowsRateAndTimeLeft) {
  EXPECT_EQ(DescribeProgress({"training", 1200000, "words", 0.25, "loss 2"}, 30),
            "training: 25% 1.2M words, 40k/s, 1:30 left, loss 2");
  EXPECT_EQ(DescribeProgress({"reading", 12, "lines"}, 2), "reading: 12 lines, 6/s");
}

}  // namespace
}  // namespace latent::cli
