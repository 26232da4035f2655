#include "lib/simd/target.h"

#include <fmt/format.h>
#include <hwy/highway.h>
#include <strings.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace latent::simd {

std::string_view ActiveTarget() {
  const int64_t target = hwy::SupportedAndGeneratedTargets().front();
  // Merely asking makes Highway dispatch to the CPU's best target again, even if that is disabled.
  hwy::GetChosenTarget().Update(target);
  return hwy::TargetName(target);
}

void UseChosenTarget() {
  const char* chosen = std::getenv("LATENT_SIMD");
  if (chosen == nullptr || *chosen == '\0') return;
  std::string names;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    // Which of the two portable targets there is depends on the compiler.
    const char* name = target == HWY_EMU128 ? "SCALAR" : hwy::TargetName(target);
    // The better targets have the lower bits.
    if (strcasecmp(chosen, name) == 0) return hwy::DisableTargets(target - 1);
    names += fmt::format(" {}", name);
  }
  throw std::invalid_argument(
      fmt::format("LATENT_SIMD: '{}' is not among this machine's targets:{}", chosen, names));
}

}  // namespace latent::simd
