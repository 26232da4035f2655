#include "lib/io/change_guard.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <system_error>
#include <vector>

#include "formats/bytes.h"

namespace latent::io {

int64_t ChangeGuard::File::Checksum(const struct stat& expected,
                                    const std::stop_token& stop) const {
  std::vector<char> buffer(128 << 10);
  uint32_t sum = 0;
  for (off_t offset = 0; offset < expected.st_size;) {
    const ssize_t count = pread(descriptor.fd(), buffer.data(), buffer.size(), offset);
    if (count <= 0 || stop.stop_requested()) return kUnknown;
    sum = formats::Checksum({buffer.data(), static_cast<size_t>(count)}, sum);
    offset += count;
  }
  struct stat now {};
  return fstat(descriptor.fd(), &now) == 0 && IsUnchanged(expected, now) ? sum : kUnknown;
}

void ChangeGuard::Watch(const Descriptor& file, bool may_start_thread) {
  constexpr off_t kSmallFile = 32 << 20;  // Its checksum takes a few milliseconds.
  static constexpr std::chrono::milliseconds kShortJob(
      100);  // One that ends sooner is spared the reading.
  Descriptor copy(fcntl(file.fd(), F_DUPFD_CLOEXEC, 0), file.name());
  const struct stat status = file.Status();
  const std::lock_guard lock(mutex_);
  File& watched = files_.emplace_back();
  watched.descriptor = std::move(copy);
  watched.last_checked = status;
  if (status.st_size <= kSmallFile) {
    watched.checksum = watched.Checksum(status);
  } else if (may_start_thread) {
    try {
      watched.summer = std::jthread([&watched, status](const std::stop_token& stop) {
        pthread_setname_np(pthread_self(), "checksum");
        std::mutex unshared;
        std::unique_lock asleep(unshared);
        std::condition_variable_any().wait_for(asleep, stop, kShortJob, [] { return false; });
        watched.checksum = watched.Checksum(status, stop);
      });
    } catch (const std::system_error&) {  // The checksum stays unknown.
    }
  }
}

void ChangeGuard::Check() {
  const std::lock_guard lock(mutex_);
  for (File& file : files_) {
    const struct stat now = file.descriptor.Status();
    if (!IsUnchanged(file.last_checked, now) &&
        (file.checksum == kUnknown || now.st_size != file.last_checked.st_size ||
         file.Checksum(now) != file.checksum)) {
      throw ChangedFile(file.descriptor.name());
    }
    file.last_checked = now;
  }
}

}  // namespace latent::io
