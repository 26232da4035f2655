#include "lib/io/change_guard.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <exception>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include "lib/parallel/resources.h"

namespace latent::io {
namespace {

constexpr int kLeaseSignal = SIGURG;  // A stray one is ignored, whereas SIGIO would kill.

std::mutex registry_mutex;  // Guards the next two.
std::set<ChangeGuard*> guards;
std::optional<std::string> changed_file;

// Other threads may be reading the pages: mremap swaps them at a stroke. Memory is checked for
// each piece, because other processes may be copying the same file.
void ReplaceWithCopy(std::span<char> mapping) {
  constexpr size_t kPiece = 64 << 20;
  while (!mapping.empty()) {
    parallel::RequireMemory(static_cast<double>(mapping.size()), "a copy");
    const size_t size = std::min(kPiece, mapping.size());
    void* copy = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) throw std::bad_alloc();
    madvise(copy, size, MADV_HUGEPAGE);
    std::memcpy(copy, mapping.data(), size);
    if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapping.data()) == MAP_FAILED) {
      munmap(copy, size);
      throw std::bad_alloc();
    }
    mapping = mapping.subspan(size);
  }
}

}  // namespace

ChangeGuard::ChangeGuard(const Descriptor& file, std::span<char> mapping)
    : file_(fcntl(file.fd(), F_DUPFD_CLOEXEC, 0), file.name()),
      original_(file.Status()),
      mapping_(mapping) {
  if (fcntl(file_.fd(), F_SETSIG, kLeaseSignal) == 0 &&
      fcntl(file_.fd(), F_SETLEASE, F_RDLCK) == 0) {
    state_ = State::kLeased;
    try {
      watcher_ = std::thread(&ChangeGuard::AwaitWriter, this);
    } catch (const std::system_error&) {
      state_ = State::kExposed;
      fcntl(file_.fd(), F_SETLEASE, F_UNLCK);
    }
  }
  const std::lock_guard lock(registry_mutex);
  guards.insert(this);
}

ChangeGuard::~ChangeGuard() {
  {
    const std::lock_guard lock(registry_mutex);
    guards.erase(this);
    if (!IsIntact()) changed_file = file_.name();
  }
  if (!watcher_.joinable()) return;
  closing_ = true;
  pthread_kill(watcher_.native_handle(), kLeaseSignal);
  watcher_.join();
  fcntl(file_.fd(), F_SETLEASE, F_UNLCK);
}

void ChangeGuard::CheckAll() {
  const std::lock_guard lock(registry_mutex);
  for (ChangeGuard* guard : guards) {
    if (!guard->IsIntact()) changed_file = guard->file_.name();
  }
  if (const auto name = std::exchange(changed_file, std::nullopt)) {
    throw IoError(*name, "was changed while in use; replace such files with mv, not cp");
  }
}

// Has the news of a writer sent to this thread alone. One that came sooner shows in the lease.
void ChangeGuard::AwaitWriter() {
  sigset_t news;
  sigemptyset(&news);
  sigaddset(&news, kLeaseSignal);
  pthread_sigmask(SIG_BLOCK, &news, nullptr);
  const f_owner_ex owner{F_OWNER_TID, gettid()};
  fcntl(file_.fd(), F_SETOWN_EX, &owner);
  for (int number = 0; !closing_; sigwait(&news, &number)) {
    if (fcntl(file_.fd(), F_GETLEASE) != F_RDLCK) return Detach();
  }
}

void ChangeGuard::Detach() {
  const std::lock_guard lock(mutex_);
  if (state_ != State::kLeased) return;
  try {
    ReplaceWithCopy(mapping_);
    state_ = State::kCopied;
  } catch (const std::exception&) {
    state_ = State::kExposed;
  }
  // This fails if the kernel has tired of waiting for us, and has let the writer in.
  if (fcntl(file_.fd(), F_SETLEASE, F_UNLCK) != 0) state_ = State::kExposed;
}

bool ChangeGuard::IsIntact() {
  struct stat now {};
  if (fstat(file_.fd(), &now) == 0 && now.st_size == original_.st_size &&
      now.st_mtim.tv_sec == original_.st_mtim.tv_sec &&
      now.st_mtim.tv_nsec == original_.st_mtim.tv_nsec) {
    return true;
  }
  Detach();  // Under a lease, it has only been touched.
  const std::lock_guard lock(mutex_);
  return state_ == State::kCopied;
}

}  // namespace latent::io
