#include "lib/hmm/memory_budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "lib/io/decompress.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kStreamBytes = 16 * kMegabyte;
constexpr size_t kBzip2ThreadBytes = 10 * kMegabyte;  // A lone thread fits in kStreamBytes.

}  // namespace

MemoryBudget::MemoryBudget(const DecodeOptions& options)
    : limit_(options.max_memory), threads_(options.threads) {
  const parallel::ResidentBytes resident = parallel::MeasureResidentBytes();
  peak_ = resident.peak;
  set_aside_ = resident.now + kStreamBytes;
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
  const size_t peak = parallel::MeasureResidentBytes().peak;
  if (peak <= limit_) return;
  observer.Warn(
      fmt::format("took {} MB, more than --max-memory; a chunk file of very many distinct symbols, "
                  "or input that "
                  "is compressed very tightly, can cause that",
                  peak / kMegabyte + 1));
}

size_t MemoryBudget::LimitNeeded(size_t bytes) const { return std::max(peak_, set_aside_ + bytes); }

}  // namespace latent::hmm
