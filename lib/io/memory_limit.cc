#include "lib/io/memory_limit.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "lib/io/descriptor.h"

namespace latent::io {
namespace {

constexpr uint64_t kNoLimit = uint64_t{1} << 62;

std::atomic<uint64_t> process_limit = kNoLimit;
std::atomic<uint64_t> taken_otherwise = 0;
std::atomic<uint64_t> forgone_otherwise = 0;
std::atomic<uint64_t> reserved = 0;

}  // namespace

MemoryLimit::MemoryLimit(uint64_t limit, uint64_t taken, uint64_t forgone) {
  process_limit = limit;
  forgone_otherwise = forgone;
  taken_otherwise = taken;
}

MemoryLimit::~MemoryLimit() {
  process_limit = kNoLimit;
  taken_otherwise = 0;
}

void Reservation::Release() { reserved -= std::exchange(bytes_, 0); }

uint64_t Reservation::BytesLeft() {
  return process_limit - std::min<uint64_t>(process_limit, taken_otherwise + reserved);
}

void Reservation::Resize(uint64_t bytes, std::string_view purpose, uint64_t bytes_in_the_end) {
  if (bytes > bytes_ + BytesLeft()) {
    const uint64_t needed =
        taken_otherwise + forgone_otherwise + reserved - bytes_ + bytes_in_the_end;
    throw IoError(file_, TooLittleMemory(process_limit, purpose, needed));
  }
  reserved += bytes - bytes_;
  bytes_ = bytes;
}

// The resident size varies a little from run to run, so the advice has some to spare.
std::string TooLittleMemory(uint64_t limit, std::string_view purpose, uint64_t needed) {
  return fmt::format("{} MB of memory is too little for {}; give --max-memory {}M or more",
                     limit >> 20, purpose, (needed >> 20) + 2);
}

}  // namespace latent::io
