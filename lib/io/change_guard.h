// Notices a mapped file that is overwritten in place, as by cp, before any result leaves the job.
#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <mutex>
#include <thread>

#include "lib/io/descriptor.h"

namespace latent::io {

// A writer is never held up. A file whose status has changed, as by touch, still counts as intact
// if its checksum has not. Threads may call at once.
class ChangeGuard {
 public:
  // If another thread may be started, it takes the checksum of a large file, so that opening stays
  // quick. Until the checksum is known, any change counts.
  void Watch(const Descriptor& file, bool may_start_thread);

  // Throws a ChangedFile if the bytes of any watched file may have changed.
  void Check();

 private:
  static constexpr int64_t kUnknown = -1;

  struct File {
    // kUnknown if the status has not been `expected` throughout, or if it is told to stop.
    int64_t Checksum(const struct stat& expected, const std::stop_token& stop = {}) const;

    Descriptor descriptor;
    struct stat last_checked;
    std::atomic<int64_t> checksum = kUnknown;
    std::jthread summer;
  };

  std::mutex mutex_;
  std::list<File> files_;
};

}  // namespace latent::io
