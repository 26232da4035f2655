#include "lib/simd/target.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/lib/simd/target_test.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

namespace latent::simd::HWY_NAMESPACE {
namespace {

int64_t TargetOfKernel() { return HWY_TARGET; }

}  // namespace
}  // namespace latent::simd::HWY_NAMESPACE

#if HWY_ONCE
namespace latent::simd {
namespace {

HWY_EXPORT(TargetOfKernel);

// The choice cannot be undone, so this runs in a process of its own.
[[noreturn]] void ExitWithZeroIfKernelsFollow(int64_t target) {
  const char* name = hwy::TargetName(target);
  setenv("LATENT_SIMD", target == HWY_EMU128 ? "scalar" : name, 1);
  UseChosenTarget();
  const auto follows = [&] { return HWY_DYNAMIC_DISPATCH(TargetOfKernel)() == target; };
  // Asking for the target must not change it.
  std::_Exit(follows() && ActiveTarget() == name && follows() ? 0 : 1);
}

TEST(SimdTargetDeathTest, KernelsFollowTheEnvironment) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    EXPECT_EXIT(ExitWithZeroIfKernelsFollow(target), testing::ExitedWithCode(0), "")
        << hwy::TargetName(target);
  }
}

}  // namespace
}  // namespace latent::simd
#endif
