#include "lib/io/change_guard.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace latent::io {
namespace {

constexpr int64_t kUnknown = -1;
constexpr off_t kSmallFile = 32 << 20;  // Its checksum takes a few milliseconds.

std::mutex registry_mutex;  // Guards the next two.
std::set<ChangeGuard*> guards;
std::optional<std::string> changed_file;

}  // namespace

struct ChangeGuard::Original {
  // The checksum of the file as it is now. kUnknown if it has not had `expected` as its status
  // throughout, or if it is no longer in use.
  int64_t Checksum(const struct stat& expected) const {
    std::vector<char> buffer(128 << 10);
    uint32_t sum = 0;
    for (off_t offset = 0; offset < expected.st_size;) {
      const ssize_t count = pread(file.fd(), buffer.data(), buffer.size(), offset);
      if (count <= 0 || !is_in_use) return kUnknown;
      sum = libdeflate_crc32(sum, buffer.data(), count);
      offset += count;
    }
    struct stat now {};
    return fstat(file.fd(), &now) == 0 && IsUnchanged(expected, now) ? sum : kUnknown;
  }

  Descriptor file;
  struct stat status;
  std::atomic<int64_t> checksum = kUnknown;
  std::atomic<bool> is_in_use = true;
};

ChangeGuard::ChangeGuard(const Descriptor& file)
    : original_(std::make_shared<Original>()), last_checked_(file.Status()) {
  original_->file = Descriptor(fcntl(file.fd(), F_DUPFD_CLOEXEC, 0), file.name());
  original_->status = last_checked_;
  if (last_checked_.st_size <= kSmallFile) {
    original_->checksum = original_->Checksum(last_checked_);
  } else {
    try {
      std::thread([original = original_] {
        const sched_param none{};
        sched_setscheduler(0, SCHED_IDLE, &none);
        original->checksum = original->Checksum(original->status);
      }).detach();
    } catch (const std::system_error&) {  // Without a checksum, any change counts.
    }
  }
  const std::lock_guard lock(registry_mutex);
  guards.insert(this);
}

ChangeGuard::~ChangeGuard() {
  const std::lock_guard lock(registry_mutex);
  guards.erase(this);
  if (!IsIntact()) changed_file = original_->file.name();
  original_->is_in_use = false;
}

void ChangeGuard::CheckAll() {
  const std::lock_guard lock(registry_mutex);
  for (ChangeGuard* guard : guards) {
    if (!guard->IsIntact()) changed_file = guard->original_->file.name();
  }
  if (const auto name = std::exchange(changed_file, std::nullopt)) throw ChangedFile(*name);
}

bool ChangeGuard::IsIntact() {
  struct stat now {};
  if (fstat(original_->file.fd(), &now) != 0) return false;
  if (!IsUnchanged(last_checked_, now)) {
    const int64_t checksum = original_->checksum;
    if (checksum == kUnknown || now.st_size != last_checked_.st_size ||
        original_->Checksum(now) != checksum) {
      return false;
    }
  }
  last_checked_ = now;
  return true;
}

}  // namespace latent::io
