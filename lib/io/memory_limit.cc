#include "lib/io/memory_limit.h"

#include <fmt/format.h>

#include <algorithm>

namespace latent::io {

uint64_t MemoryLimit::BytesLeft() const {
  const uint64_t limit = max_bytes.value_or(uint64_t{1} << 62);
  return limit - std::min<uint64_t>(limit, taken + reserved);
}

// The resident size varies a little from run to run, so the advice has some to spare.
formats::JobError MemoryLimit::Refusal(std::string_view purpose, uint64_t needed,
                                       std::string_view file) const {
  const formats::JobError refusal(
      fmt::format("{}{}{} MB of memory is too little for {}", file, file.empty() ? "" : ": ",
                  max_bytes.value_or(0) >> 20, purpose),
      fmt::format("give --max-memory {}M or more", (needed >> 20) + 2));
  return formats::Classify(formats::Failure::kOutOfMemory, refusal);
}

void Reservation::Resize(uint64_t bytes, std::string_view purpose, uint64_t bytes_in_the_end) {
  if (bytes > bytes_ + limit_.BytesLeft()) {
    const uint64_t others = limit_.taken + limit_.forgone + limit_.reserved - bytes_;
    throw limit_.Refusal(purpose, others + bytes_in_the_end, file_);
  }
  limit_.reserved += bytes - bytes_;
  bytes_ = bytes;
}

}  // namespace latent::io
