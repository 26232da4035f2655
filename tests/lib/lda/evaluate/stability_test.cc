#include "lib/lda/evaluate/stability.h"

#include <gtest/gtest.h>

namespace latent::lda {
namespace {

TEST(AgreementTest, IgnoresTheOrderOfTopicsAndMatchesEachOnce) {
  EXPECT_EQ(Agreement({{1, 2}, {3, 4}}, {{4, 3}, {2, 1}}), 1);
  EXPECT_EQ(Agreement({{1, 2}, {1, 2}}, {{1, 2}, {3, 4}}), 0.5);
}

}  // namespace
}  // namespace latent::lda
