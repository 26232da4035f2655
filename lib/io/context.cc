#include "lib/io/context.h"

#include "lib/parallel/resources.h"

namespace latent::io {
namespace {

// The limit that the process would need, if that is more than it has.
std::optional<double> Shortfall(const Context& context, double bytes) {
  constexpr double kBuffers = 16 << 20;
  if (!context.owns_process || !context.memory.max_bytes) return std::nullopt;
  const double needed = parallel::ResidentBytes() + bytes + kBuffers;
  return needed > *context.memory.max_bytes ? std::optional(needed) : std::nullopt;
}

}  // namespace

bool Context::HasRoomFor(double bytes) const {
  return bytes <= parallel::AvailableMemory() && !Shortfall(*this, bytes);
}

void Context::RequireRoomFor(double bytes, std::string_view purpose) const {
  constexpr double kSlack = 16 << 20;  // The resident size differs from run to run.
  parallel::RequireMemory(bytes, purpose);
  if (const std::optional<double> needed = Shortfall(*this, bytes))
    throw memory.Refusal(purpose, static_cast<uint64_t>(*needed + kSlack));
}

}  // namespace latent::io
