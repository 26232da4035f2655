#include "lib/hmm/memory_budget.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "lib/io/decompress.h"

namespace latent::hmm {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kStreamBytes = 16 * kMegabyte;
constexpr size_t kBzip2ThreadBytes = 10 * kMegabyte;  // A lone thread fits in kStreamBytes.

// A size from /proc/self/status, or 0 where there is no such file.
size_t ProcessBytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stoull(line.substr(field.size())) << 10;
  }
  return 0;
}

}  // namespace

MemoryBudget::MemoryBudget(const DecodeOptions& options)
    : limit_(options.max_memory), threads_(options.threads) {
  malloc_trim(0);  // Hands back what parsing the model has freed.
  peak_ = ProcessBytes("VmHWM:");
  set_aside_ = ProcessBytes("VmRSS:") + kStreamBytes + options.writer_bytes;
}

bool MemoryBudget::Allows(size_t bytes) const {
  const size_t bzip2_threads = std::min(threads_, limit_ / 6 / kBzip2ThreadBytes);
  return LimitNeeded(bytes + (bzip2_threads > 1 ? bzip2_threads * kBzip2ThreadBytes : 0)) <= limit_;
}

void MemoryBudget::Claim(size_t bytes) const {
  if (LimitNeeded(bytes) > limit_) {
    // The resident size varies a little from run to run, so the advice has some to spare.
    throw std::runtime_error(
        fmt::format("{} MB of memory is too little for this model; give --max-memory {}M or more",
                    limit_ / kMegabyte, LimitNeeded(bytes) / kMegabyte + 2));
  }
  const size_t bzip2_threads = (limit_ - set_aside_ - bytes) / kBzip2ThreadBytes;
  io::SetDecodingThreads(static_cast<int>(std::clamp<size_t>(bzip2_threads, 1, threads_)));
}

void MemoryBudget::WarnIfExceeded(data::Observer& observer) const {
  const size_t peak = ProcessBytes("VmHWM:");
  if (peak <= limit_) return;
  observer.Warn(fmt::format(
      "took {} MB, more than --max-memory; an input of huge chunks, or one that is compressed "
      "very tightly, can cause that",
      peak / kMegabyte + 1));
}

size_t MemoryBudget::LimitNeeded(size_t bytes) const { return std::max(peak_, set_aside_ + bytes); }

}  // namespace latent::hmm
