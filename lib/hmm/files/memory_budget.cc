#include "lib/hmm/files/memory_budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "lib/io/bzip2/parallel_decoder.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kStreamBytes = 16 * kMegabyte;
constexpr size_t kUsualReservation = 3 * kMegabyte;  // The part of that for an ordinary chunk file.

}  // namespace

MemoryBudget::MemoryBudget(const DecodeOptions& options)
    : limit_(options.max_memory), threads_(options.threads) {
  if (limit_ == kNoMemoryLimit) return;
  const parallel::ResidentBytes resident = parallel::MeasureResidentBytes();
  peak_ = resident.peak;
  set_aside_ = resident.now + kStreamBytes;
}

bool MemoryBudget::Allows(size_t bytes) const {
  // libbz2, which takes over when no thread of our own decoder fits, is part of kStreamBytes.
  constexpr size_t kForOne = io::bzip2::ParallelDecoder::kBytesPerThread;
  const size_t for_readers = std::min(threads_ * kForOne, limit_ / 6);
  return LimitNeeded(bytes + (for_readers > kForOne ? for_readers : 0)) <= limit_;
}

void MemoryBudget::Claim(size_t bytes, size_t forgone) {
  if (limit_ == kNoMemoryLimit) return;
  io::MemoryLimit& memory = io::Unconverted().memory;
  memory.max_bytes = limit_;
  if (LimitNeeded(bytes) > limit_) {
    throw memory.Refusal("this model", LimitNeeded(bytes));
  }
  memory.taken = set_aside_ + bytes - kUsualReservation;
  memory.forgone = forgone;
}

void MemoryBudget::NotePeak(data::Observer& observer) const {
  if (limit_ == kNoMemoryLimit) return;
  const size_t peak = parallel::MeasureResidentBytes().peak;
  observer.Note(fmt::format("took {} MB{}", peak / kMegabyte + 1,
                            peak > limit_ ? ", more than --max-memory" : ""));
}

size_t MemoryBudget::LimitNeeded(size_t bytes) const { return std::max(peak_, set_aside_ + bytes); }

ProbTables TablesWithinBudget(const formats::HmmParameters& parameters,
                              const DecodeOptions& options) {
  MemoryBudget(options).Claim(ProbTables::BytesNeeded(parameters));
  return ProbTables(parameters);
}

}  // namespace latent::hmm
