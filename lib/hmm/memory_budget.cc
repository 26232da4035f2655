#include "lib/hmm/memory_budget.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace latent::hmm {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kStreamBytes = 16 * kMegabyte;

// A size from /proc/self/status, or 0 where there is no such file.
size_t ProcessBytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stoull(line.substr(field.size())) << 10;
  }
  return 0;
}

}  // namespace

MemoryBudget::MemoryBudget(const DecodeOptions& options) : limit_(options.max_memory) {
  malloc_trim(0);  // Hands back what parsing the model has freed.
  peak_ = ProcessBytes("VmHWM:");
  set_aside_ = ProcessBytes("VmRSS:") + kStreamBytes + options.writer_bytes;
}

void MemoryBudget::Require(size_t bytes) const {
  if (Allows(bytes)) return;
  // The resident size varies a little from run to run, so the advice has some to spare.
  throw std::runtime_error(
      fmt::format("{} MB of memory is too little for this model; give --max-memory {}M or more",
                  limit_ / kMegabyte, LimitNeeded(bytes) / kMegabyte + 2));
}

void MemoryBudget::WarnIfExceeded(data::Observer& observer) const {
  const size_t peak = ProcessBytes("VmHWM:");
  if (peak <= limit_) return;
  observer.Warn(fmt::format(
      "took {} MB, more than --max-memory; huge chunks or a wide compression window in the input "
      "or output can cause that",
      peak / kMegabyte + 1));
}

size_t MemoryBudget::LimitNeeded(size_t bytes) const { return std::max(peak_, set_aside_ + bytes); }

}  // namespace latent::hmm
