// Keeps a job's readers within a limit on its memory. Most have buffers of a fixed size. Those
// whose needs follow from what a file holds, such as a zstd window, reserve them here.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/remedy.h"

namespace latent::io {

struct MemoryLimit {
  std::optional<uint64_t> max_bytes;
  // What the job needs besides its readers, and how much more it would take under a higher limit,
  // which the advice of a refusal allows for. Set both before any reader is opened.
  uint64_t taken = 0;
  uint64_t forgone = 0;
  std::atomic<uint64_t> reserved = 0;

  // Without a limit, more than any machine has.
  uint64_t BytesLeft() const;

  // The refusal of `purpose`, which needs a limit of `needed`. Any `file` opens its message.
  formats::JobError Refusal(std::string_view purpose, uint64_t needed,
                            std::string_view file = "") const;
};

// What the reader of one file holds.
class Reservation {
 public:
  Reservation(MemoryLimit& limit, std::string file) : limit_(limit), file_(std::move(file)) {}
  ~Reservation() { Release(); }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  // If `bytes` do not fit, refuses their `purpose`, and names a limit that would allow
  // `bytes_in_the_end`.
  void Resize(uint64_t bytes, std::string_view purpose, uint64_t bytes_in_the_end);
  void Release() { limit_.reserved -= std::exchange(bytes_, 0); }

 private:
  MemoryLimit& limit_;
  std::string file_;
  uint64_t bytes_ = 0;
};

}  // namespace latent::io
