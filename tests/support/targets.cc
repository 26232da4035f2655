#include "tests/support/targets.h"

#include <gtest/gtest.h>
#include <hwy/highway.h>

namespace latent::test {

void ForEachTarget(const std::function<void()>& check) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
}

}  // namespace latent::test
