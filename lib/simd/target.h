// Which instruction set the kernels run on.
#pragma once

#include <string_view>

namespace latent::simd {

// The best target that both this build and this CPU support, such as "AVX2".
std::string_view ActiveTarget();

// Makes the target that $LATENT_SIMD names, if it is set, the best. Throws if there is none such.
void UseChosenTarget();

}  // namespace latent::simd
