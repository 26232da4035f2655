#include "lib/io/spool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <utility>

#include "lib/io/temp_path.h"

namespace latent::io {
namespace {

constexpr size_t kMaxTail = 32 << 10;

Descriptor CreateUnnamedFile(std::string folder) {
  if (folder.empty()) {
    const char* preferred = std::getenv("TMPDIR");
    folder = preferred != nullptr && *preferred != '\0' ? preferred : "/tmp";
  }
  const std::string name = "temporary file in " + folder;
  const int fd = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (fd >= 0) return {fd, name};
  std::string path = folder + "/latent-XXXXXX";
  const SignalBlocker uninterrupted;
  Descriptor file(mkostemp(path.data(), O_CLOEXEC), name, "create");
  unlink(path.c_str());
  return file;
}

// Only a hint. The one thread that appends then takes far fewer page faults.
void AdviseHugePages(std::string& bytes) {
  constexpr size_t kHugePage = 2 << 20;
  void* start = bytes.data();
  size_t room = bytes.capacity();
  if (std::align(kHugePage, kHugePage, start, room) != nullptr)
    madvise(start, room / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace

Spool::Spool(size_t memory_limit, std::string folder)
    : memory_limit_(memory_limit), folder_(std::move(folder)) {}

void Spool::Append(std::string_view bytes) {
  size_ += bytes.size();
  const std::string_view kept = bytes.substr(0, memory_limit_ - memory_.size());
  // Doubling to the end would overshoot the limit, and a small job should not take the address
  // space.
  if (memory_.size() + kept.size() > memory_limit_ / 32 && memory_.capacity() < memory_limit_) {
    memory_.reserve(memory_limit_);
    AdviseHugePages(memory_);
  }
  memory_ += kept;
  if (kept.size() == bytes.size()) return;
  if (!file_) file_ = CreateUnnamedFile(folder_);
  bytes.remove_prefix(kept.size());
  if (tail_.size() + bytes.size() < kMaxTail) {
    tail_ += bytes;
    return;
  }
  file_->Write(tail_);
  file_->Write(bytes);
  tail_.clear();
}

void Spool::Truncate(uint64_t size) {
  const uint64_t tail_start = size_ - tail_.size();
  size_ = size;
  memory_.resize(std::min<uint64_t>(size, memory_.size()));
  tail_.resize(size - std::min(size, tail_start));
  if (!file_ || size >= tail_start) return;
  const auto in_file = static_cast<off_t>(size - memory_.size());
  if (ftruncate(file_->fd(), in_file) != 0 || lseek(file_->fd(), in_file, SEEK_SET) < 0) {
    throw IoError::FromErrno(file_->name(), "shorten");
  }
}

void Spool::ReadAt(uint64_t offset, std::span<char> buffer) const {
  const size_t copied =
      offset < memory_.size() ? memory_.copy(buffer.data(), buffer.size(), offset) : 0;
  if (copied == buffer.size()) return;
  offset += copied;
  buffer = buffer.subspan(copied);

  const uint64_t tail_start = size_ - tail_.size();
  const size_t in_file =
      std::min<uint64_t>(buffer.size(), tail_start - std::min(offset, tail_start));
  if (in_file > 0) file_.value().ReadAt(offset - memory_.size(), buffer.first(in_file));
  if (in_file == buffer.size()) return;
  tail_.copy(buffer.data() + in_file, buffer.size() - in_file, offset + in_file - tail_start);
}

// The room is taken now, since a full disk would later be a SIGBUS.
MappedSpool::MappedSpool(size_t size, std::string folder) {
  const Descriptor file = CreateUnnamedFile(std::move(folder));
  errno = posix_fallocate(file.fd(), 0, static_cast<off_t>(size));
  if (errno != 0) throw IoError::FromErrno(file.name(), "write");
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.fd(), 0);
  if (start == MAP_FAILED) throw IoError::FromErrno(file.name(), "map");
  bytes_ = {static_cast<char*>(start), size};
}

MappedSpool::~MappedSpool() { munmap(bytes_.data(), bytes_.size()); }

void MappedSpool::Release() const { madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED); }

}  // namespace latent::io
