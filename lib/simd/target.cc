#include "lib/simd/target.h"

#include <hwy/highway.h>

namespace latent::simd {

std::string_view ActiveTarget() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

}  // namespace latent::simd
