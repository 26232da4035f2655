// Which instruction set the kernels run on.
#pragma once

#include <string_view>

namespace latent::simd {

// The best target that both this build and this CPU support, such as "AVX2".
std::string_view ActiveTarget();

}  // namespace latent::simd
