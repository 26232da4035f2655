// Notices a mapped file that is overwritten in place, as by cp, before any result leaves the
// process.
#pragma once

#include <memory>

#include "lib/io/descriptor.h"

namespace latent::io {

// A writer is never held up. A file whose status has changed, as by touch, still counts as intact
// if its checksum has not. So that opening stays quick, the checksum of a large file is taken in
// idle time, and until then any change counts.
class ChangeGuard {
 public:
  explicit ChangeGuard(const Descriptor& file);
  ~ChangeGuard();
  ChangeGuard(const ChangeGuard&) = delete;
  ChangeGuard& operator=(const ChangeGuard&) = delete;

  // Throws a ChangedFile if the bytes of any mapping, even one that has gone, may have changed.
  static void CheckAll();

 private:
  struct Original;

  bool IsIntact();

  std::shared_ptr<Original> original_;  // Shared with the thread that takes the checksum.
  struct stat last_checked_;
};

}  // namespace latent::io
