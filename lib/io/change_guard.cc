#include "lib/io/change_guard.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <ctime>
#include <system_error>
#include <vector>

#include "formats/bytes.h"

namespace latent::io {
namespace {

// Returns once the process is idle, or has run so long that reading its model again costs little.
void AwaitSpareTime(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kStep(50);
  constexpr int kMaxSteps = 60;
  std::mutex unshared;
  std::unique_lock asleep(unshared);
  for (int step = 0; step < kMaxSteps && !stop.stop_requested(); ++step) {
    const std::clock_t before = std::clock();
    std::condition_variable_any().wait_for(asleep, stop, kStep, [] { return false; });
    if (std::clock() - before < CLOCKS_PER_SEC / 1000) return;
  }
}

}  // namespace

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
  Descriptor copy(fcntl(file.fd(), F_DUPFD_CLOEXEC, 0), file.name());
  const struct stat status = file.Status();
  const std::lock_guard lock(mutex_);
  File& watched = files_.emplace_back();
  watched.descriptor = std::move(copy);
  watched.last_checked = status;
  if (status.st_size <= kSmallFile || !may_start_thread) {
    watched.checksum = watched.Checksum(status);
  } else {
    try {
      watched.summer = std::jthread([&watched, status](const std::stop_token& stop) {
        pthread_setname_np(pthread_self(), "checksum");
        AwaitSpareTime(stop);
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
