// Runs a check on every SIMD target that this build has and this CPU can run, or on $LATENT_SIMD.
#pragma once

#include <functional>

namespace latent::test {

// While `check` runs, every HWY_DYNAMIC_DISPATCH in the library goes to one target.
void ForEachTarget(const std::function<void()>& check);

}  // namespace latent::test
