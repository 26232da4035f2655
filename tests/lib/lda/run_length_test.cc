#include "lib/lda/run_length.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace latent::lda {
namespace {

uint64_t StepsOf(bool may_grow, RunLength::Fit (*fit_after)(double steps)) {
  uint64_t steps = 0;
  RunLength length(300, may_grow, [&] { return fit_after(steps); });
  while (steps < length.end() || length.GrowUnlessSettled()) length.AfterStep(++steps);
  return steps;
}

TEST(RunLengthTest, GrowsByThirdsWhileTheFitMovesButNotForEver) {
  using Fit = RunLength::Fit;
  EXPECT_EQ(StepsOf(true, [](double) { return Fit{9, 2}; }), 300);
  EXPECT_EQ(StepsOf(true, [](double t) { return Fit{1 / std::min(t, 400.0), 2}; }), 540);
  EXPECT_EQ(StepsOf(true, [](double t) { return Fit{9, std::min(t, 300.0)}; }), 400);
  EXPECT_EQ(StepsOf(true, [](double t) { return Fit{1 / t, 2}; }), 3040);
  EXPECT_EQ(StepsOf(false, [](double t) { return Fit{1 / t, 2}; }), 300);
}

}  // namespace
}  // namespace latent::lda
