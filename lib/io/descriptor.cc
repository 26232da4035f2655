#include "lib/io/descriptor.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "lib/parallel/pipeline.h"

namespace latent::io {
namespace {

bool Poll(int fd, short events, int milliseconds) {
  pollfd request{.fd = fd, .events = events};
  return poll(&request, 1, milliseconds) > 0;
}

}  // namespace

IoError::IoError(std::string_view name, std::string_view cause)
    : std::runtime_error(fmt::format("{}: {}", name, cause)) {}

IoError IoError::FromErrno(std::string_view name, std::string_view action) {
  const int number = errno;
  return formats::Classify(
      formats::FailureOfErrno(number),
      IoError(name, fmt::format("cannot {}: {}", action, std::generic_category().message(number))));
}

bool IsUnchanged(const struct stat& before, const struct stat& now) {
  const auto same = [](timespec a, timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
  };
  return now.st_size == before.st_size && same(now.st_mtim, before.st_mtim) &&
         (same(now.st_ctim, before.st_ctim) || now.st_nlink != before.st_nlink);
}

bool WriteAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      Poll(fd, POLLOUT, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

Descriptor::Descriptor(int fd, std::string name, std::string_view action)
    : fd_(fd), name_(std::move(name)) {
  if (fd_ < 0) throw IoError::FromErrno(name_, action);
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor::Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  std::swap(name_, other.name_);
  return *this;
}

struct stat Descriptor::Status() const {
  struct stat status {};
  if (fstat(fd_, &status) != 0) throw IoError::FromErrno(name_, "inspect");
  return status;
}

bool Descriptor::WaitReadable(int milliseconds) const { return Poll(fd_, POLLIN, milliseconds); }

size_t Descriptor::ReadSome(std::span<char> buffer) {
  constexpr int kPatienceMs = 100;
  while (true) {
    while (!WaitReadable(kPatienceMs)) parallel::LeaveFailedPipeline();
    const ssize_t count = read(fd_, buffer.data(), buffer.size());
    if (count >= 0) return count;
    if (errno != EINTR && errno != EAGAIN) throw IoError::FromErrno(name_, "read");
  }
}

void Descriptor::ReadAt(uint64_t offset, std::span<char> buffer) const {
  while (!buffer.empty()) {
    const ssize_t count = pread(fd_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
    if (count == 0) throw ChangedFile(name_);
    if (count > 0) {
      buffer = buffer.subspan(count);
      offset += count;
    } else if (errno != EINTR) {
      throw IoError::FromErrno(name_, "read");
    }
  }
}

void Descriptor::Write(std::string_view bytes) {
  if (WriteAll(fd_, bytes)) return;
  if (errno == EPIPE) throw ClosedPipe(name_, "the pipe was closed");
  throw IoError::FromErrno(name_, "write");
}

void Descriptor::Close() {
  if (close(std::exchange(fd_, -1)) != 0 && errno != EINTR)
    throw IoError::FromErrno(name_, "write");
}

}  // namespace latent::io
