#include "tests/support/targets.h"

#include <gtest/gtest.h>
#include <hwy/highway.h>
#include <cstdlib>

#include "lib/simd/target.h"

namespace latent::test {
namespace {

// The tests that call the library follow $LATENT_SIMD, as the tools do.
class ChosenTarget : public testing::Environment {
  void SetUp() override { simd::UseChosenTarget(); }
};

const testing::Environment* const kChosenTarget =
    testing::AddGlobalTestEnvironment(new ChosenTarget);

}  // namespace

void ForEachTarget(const std::function<void()>& check) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
    if (std::getenv("LATENT_SIMD") != nullptr) break;
  }
}

}  // namespace latent::test
