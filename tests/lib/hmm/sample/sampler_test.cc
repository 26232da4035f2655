#include "lib/hmm/sample/sampler.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

namespace latent::hmm {
namespace {

// The states take turns. The first emits 0, and the second 1 or 2.
std::string Draw(const SampleOptions& options, int threads = 1) {
  const formats::HmmParameters model{formats::Alphabet::Numbers(2),
                                     formats::Alphabet::Numbers(3),
                                     {1, 0},
                                     {{0, 1}, {1, 0}},
                                     {{1, 0, 0}, {0, 0.25, 0.75}}};
  std::string text;
  data::Context context(threads);
  const auto keep = [&](const formats::Piece& piece, auto symbols, auto states) {
    for (size_t i = 0; i < piece.size; ++i)
      text += fmt::format("{}\t{}\n", symbols.words()[i], states[i]);
    if (piece.ends) text += '\n';
  };
  SampleSequences(model, options, keep, context);
  return text;
}

TEST(SampleSequences, FollowsTheModelAndStartsEachSequenceAfresh) {
  EXPECT_THAT(Draw({.count = 2, .length = 3}),
              testing::MatchesRegex("(0\t0\n[12]\t1\n0\t0\n\n){2}"));
  const std::string text = Draw({.length = 140'000});
  EXPECT_NEAR(std::ranges::count(text, '2'), 52'500, 500);
  EXPECT_TRUE(Draw({.length = 140'000}, 3) == text);
  EXPECT_FALSE(Draw({.length = 140'000, .seed = 1}) == text);
}

}  // namespace
}  // namespace latent::hmm
