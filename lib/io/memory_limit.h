// Keeps readers within a limit on the memory of the process. Most have buffers of a fixed size.
// Those whose needs follow from what a file holds, such as a zstd window, reserve them here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace latent::io {

// Applies to the whole process while it lives. There is at most one, and usually none.
class MemoryLimit {
 public:
  // Reservations may add up to what `taken` leaves of `limit`. Under a higher limit `taken` could
  // grow by `forgone`, which the advice of a refusal allows for.
  MemoryLimit(uint64_t limit, uint64_t taken, uint64_t forgone = 0);
  ~MemoryLimit();
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
};

// What the reader of one file holds.
class Reservation {
 public:
  explicit Reservation(std::string file) : file_(std::move(file)) {}
  ~Reservation() { Release(); }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  // Without a limit, more than any machine has.
  static uint64_t BytesLeft();

  // If `bytes` do not fit, throws an IoError that names their `purpose`, and a limit that would
  // allow `bytes_in_the_end`.
  void Resize(uint64_t bytes, std::string_view purpose, uint64_t bytes_in_the_end);
  void Release();

 private:
  std::string file_;
  uint64_t bytes_ = 0;
};

// The refusal of `purpose`, which needs a limit of `needed`.
std::string TooLittleMemory(uint64_t limit, std::string_view purpose, uint64_t needed);

}  // namespace latent::io
