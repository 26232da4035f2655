// Protects a run from a mapped file that is overwritten in place, as by cp.
#pragma once

#include <sys/stat.h>

#include <atomic>
#include <mutex>
#include <span>
#include <thread>

#include "lib/io/descriptor.h"

namespace latent::io {

// With a lease on the file, the kernel holds a writer back while we swap the mapping for a private
// copy, and the run goes on. Only the file's owner gets one, and not on every file system; without
// it the change is noticed before any result leaves the process.
class ChangeGuard {
 public:
  // `mapping` shows the whole file, and outlives this.
  ChangeGuard(const Descriptor& file, std::span<char> mapping);
  ~ChangeGuard();
  ChangeGuard(const ChangeGuard&) = delete;
  ChangeGuard& operator=(const ChangeGuard&) = delete;

  // Throws if the bytes of any mapping, even one that has gone, may have changed.
  static void CheckAll();

 private:
  enum class State { kLeased, kExposed, kCopied };

  void AwaitWriter();
  void Detach();
  bool IsIntact();

  Descriptor file_;
  struct stat original_;
  std::span<char> mapping_;
  std::mutex mutex_;  // Guards the next.
  State state_ = State::kExposed;
  std::atomic<bool> closing_ = false;
  std::thread watcher_;
};

}  // namespace latent::io
