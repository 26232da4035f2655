#include "lib/parallel/span.h"

// Being weak, these are called through the dynamic linker, and so can be replaced.
namespace latent::parallel::span {

[[gnu::weak]] Depth Now() { return 0; }
[[gnu::weak]] void ResumeAt(Depth /*depth*/) {}
[[gnu::weak]] Depth Fork(const std::type_info& /*task*/) { return 0; }
[[gnu::weak]] void Join(const std::type_info& /*task*/, Depth /*start*/, Depth /*end*/) {}
[[gnu::weak]] void NoteStage(const char* /*stage*/, double /*seconds*/) {}

}  // namespace latent::parallel::span
